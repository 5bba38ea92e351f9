#include "voxspan/pitch.hpp"

#include "phonetics/block_stream.hpp"

namespace voxspan {
namespace {

constexpr std::string_view pitch_layout = "PitchStream 1";

class PitchAnalyser final : public phonetics::Analyser {
public:
    phonetics::Framing framing() const override { return phonetics::usual_framing; }

    std::vector<phonetics::Row> analyse(Signal x, std::size_t first, std::size_t count,
                                        const Execution&) const override {
        const std::vector<phonetics::Voice> voice = phonetics::measure_voice(x);
        std::vector<phonetics::Row> rows(count);
        for (std::size_t t = 0; t < count; ++t) rows[t].voice = voice[first + t];
        return rows;
    }
};

PitchTrack pitch_of(FormantTrack track) {
    return {track.time_step, std::move(track.times), std::move(track.pitch), std::move(track.intensity)};
}

}  // namespace

class PitchStream::State : public phonetics::BlockStream {
public:
    State(std::size_t sample_rate, double time_step)
        : BlockStream(sample_rate, std::make_unique<PitchAnalyser>(), 0, time_step), settings(sample_rate, time_step) {}

    std::tuple<std::size_t, double> settings;
};

PitchTrack pitch(Signal x, std::size_t sample_rate, const PitchOptions& options, const Execution& execution) {
    return pitch_of(phonetics::BlockStream(sample_rate, std::make_unique<PitchAnalyser>(), 0, options.time_step)
                        .whole(x, execution));
}

PitchStream::PitchStream(std::size_t sample_rate, const PitchOptions& options)
    : state_(std::make_unique<State>(sample_rate, options.time_step)) {}
PitchStream::PitchStream(PitchStream&&) noexcept = default;
PitchStream& PitchStream::operator=(PitchStream&&) noexcept = default;
PitchStream::~PitchStream() = default;

PitchTrack PitchStream::push(Signal chunk, const Execution& execution) {
    return pitch_of(state_->advance(chunk, false, execution));
}
PitchTrack PitchStream::flush(const Execution& execution) { return pitch_of(state_->advance({}, true, execution)); }

std::string PitchStream::to_bytes() const { return Archive::write(pitch_layout, state_->settings, *state_); }

PitchStream PitchStream::from_bytes(std::string_view bytes) {
    Archive archive(pitch_layout, bytes);
    std::size_t sample_rate = 0;
    PitchOptions options;
    archive(sample_rate, options.time_step);
    PitchStream stream(sample_rate, options);
    archive.finish(*stream.state_);
    return stream;
}

}  // namespace voxspan
