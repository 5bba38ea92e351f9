#include <algorithm>
#include <utility>

#include "phonetics/analyser.hpp"
#include "phonetics/frames.hpp"
#include "phonetics/time_grid.hpp"
#include "platform/archive.hpp"
#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "voxspan/resample.hpp"

namespace voxspan {
namespace {

using phonetics::Row;

constexpr std::string_view formant_layout = "FormantStream 1";

auto fields(FormantOptions& options) {
    return std::tie(options.count, options.time_step, options.method, options.init, options.iterations);
}

std::unique_ptr<phonetics::Analyser> make_analyser(std::size_t sample_rate, const FormantOptions& options) {
    require(FormantOptions::min_rate <= sample_rate && sample_rate <= Resampler::max_rate, "sample_rate must be from ",
            FormantOptions::min_rate, " to ", Resampler::max_rate, " Hz, not ", sample_rate);
    require(1 <= options.count && options.count <= FormantOptions::max_count, "count must be from 1 to ",
            FormantOptions::max_count, ", not ", options.count);
    const double step = options.time_step.value_or(FormantOptions::min_time_step);
    require(FormantOptions::min_time_step <= step && step <= FormantOptions::max_time_step, "time_step must be from ",
            FormantOptions::min_time_step, " to ", FormantOptions::max_time_step, " seconds, not ", step);
    require(options.iterations.value_or(0) <= FormantOptions::max_iterations, "iterations must be at most ",
            FormantOptions::max_iterations);

    // The resampler's edge, where it is 3 dB down, lies a little above this.
    const double band =
        sample_rate == phonetics::rate ? phonetics::rate / 2.0 : 0.465 * double(std::min(sample_rate, phonetics::rate));
    return options.method == FormantMethod::paper ? phonetics::paper_analyser(band, options)
                                                  : phonetics::pooled_analyser(band, options);
}

}  // namespace

/// Cuts the signal into blocks at fixed places, so that neither chunk sizes nor threads can change a frame.
class FormantStream::State {
public:
    State(std::size_t sample_rate, const FormantOptions& options)
        : analyser_(make_analyser(sample_rate, options)),
          framing_(analyser_->framing()),
          sample_rate_(sample_rate),
          options_(options),
          start_{Resampler(sample_rate, phonetics::rate), phonetics::TimeGrid(framing_, options), {}},
          now_(start_) {}

    FormantTrack advance(Signal chunk, bool last, const Execution& execution) {
        check_samples(chunk, {"x"}, now_.samples_seen);
        // Blocks differ in cost, so threads get several each between two waits for the slowest.
        const std::size_t threads = threads_for(most_blocks, execution);
        const std::size_t blocks = threads == 1 ? 1 : std::min(8 * threads, most_blocks);
        const std::size_t step = blocks * framing_.block * framing_.hop * sample_rate_ / phonetics::rate;
        try {
            for (std::size_t first = 0; first < chunk.size(); first += step) {
                checkpoint(execution);
                now_.resampler.push(chunk.slice(first, step), now_.samples, threads);
                analyse_blocks(false, execution);
            }
            now_.samples_seen += chunk.size();
            if (!last) return now_.grid.take();
            now_.resampler.flush(now_.samples);
            analyse_blocks(true, execution);
            return std::exchange(now_, start_).grid.take();
        } catch (...) {
            now_ = start_;
            throw;
        }
    }

    auto settings() { return std::tuple(sample_rate_, fields(options_)); }

    void visit(Archive& archive) {
        archive(now_.resampler, now_.grid, now_.samples, now_.samples_seen, now_.frames_done);
        const std::size_t done = now_.frames_done;
        const std::size_t context_samples = (done - context_start(done)) * framing_.hop;
        archive.expect(done <= now_.samples_seen &&
                       now_.samples.size() >= context_samples + (done ? framing_.length : 0));
    }

private:
    static constexpr std::size_t most_blocks = 64;

    /// The first frame that a block starting at `frame` looks at.
    std::size_t context_start(std::size_t frame) const { return frame - std::min(frame, framing_.context); }

    /// Analyses every block whose context is complete or, at the signal's end, all that is left.
    void analyse_blocks(bool last, const Execution& execution) {
        const auto [length, hop, block, context] = framing_;
        const std::size_t done = now_.frames_done, origin = context_start(done);
        if (now_.samples.size() < phonetics::frame_length) return;
        const std::size_t known = origin + (now_.samples.size() - length) / hop + 1;
        const std::size_t count =
            last ? pieces(known - done, block) : (known - std::min(known, done + context)) / block;

        std::vector<std::vector<Row>> rows(count);
        parallel_for(count, execution, [&](std::size_t k, const Execution& inner) {
            const std::size_t first = done + k * framing_.block, from = context_start(first);
            const std::size_t frames = first - from + framing_.block + framing_.context;
            const Signal x = Signal(now_.samples)
                                 .slice((from - origin) * framing_.hop, (frames - 1) * framing_.hop + framing_.length);
            rows[k] = analyser_->analyse(x, first - from, std::min(framing_.block, known - first), inner);
        });
        for (const std::vector<Row>& part : rows) now_.grid.add(part);
        if (last) return;
        now_.frames_done += count * block;
        now_.samples.erase(now_.samples.begin(),
                           now_.samples.begin() + (context_start(now_.frames_done) - origin) * hop);
    }

    struct Progress {
        Resampler resampler;
        phonetics::TimeGrid grid;
        std::vector<double> samples;  // at the analysis rate, from the next block's context on
        std::size_t samples_seen = 0;
        std::size_t frames_done = 0;
    };

    std::unique_ptr<phonetics::Analyser> analyser_;
    phonetics::Framing framing_;
    std::size_t sample_rate_;
    FormantOptions options_;
    Progress start_, now_;
};

FormantTrack formants(Signal x, std::size_t sample_rate, const FormantOptions& options, const Execution& execution) {
    FormantTrack track = FormantStream::State(sample_rate, options).advance(x, true, execution);
    require(!track.times.empty(), "x is too short: it has ", x.size(), " samples and needs 30 ms");
    return track;
}

FormantStream::FormantStream(std::size_t sample_rate, const FormantOptions& options)
    : state_(std::make_unique<State>(sample_rate, options)) {}
FormantStream::FormantStream(FormantStream&&) noexcept = default;
FormantStream& FormantStream::operator=(FormantStream&&) noexcept = default;
FormantStream::~FormantStream() = default;

FormantTrack FormantStream::push(Signal chunk, const Execution& execution) {
    return state_->advance(chunk, false, execution);
}

FormantTrack FormantStream::flush(const Execution& execution) { return state_->advance({}, true, execution); }

std::string FormantStream::to_bytes() const { return Archive::write(formant_layout, state_->settings(), *state_); }

FormantStream FormantStream::from_bytes(std::string_view bytes) {
    Archive archive(formant_layout, bytes);
    std::size_t sample_rate = 0;
    FormantOptions options;
    archive(sample_rate, fields(options));
    FormantStream stream(sample_rate, options);
    archive.finish(*stream.state_);
    return stream;
}

}  // namespace voxspan
