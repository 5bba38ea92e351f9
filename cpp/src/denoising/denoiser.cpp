#include <algorithm>

#include "denoising/channel.hpp"
#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "signal/sums.hpp"
#include "voxspan/denoise.hpp"
#include "voxspan/resample.hpp"

namespace voxspan {
namespace {

using denoising::Channel;
using denoising::Layout;
using denoising::NoiseTracker;

constexpr std::string_view archive_layout = "Denoiser 1";
constexpr double shortest_noise = 0.05;  // seconds
/// A long chunk is taken this many samples at a time, over all its channels.
constexpr std::size_t block_samples = 1 << 19;

std::size_t checked_rate(std::size_t sample_rate) {
    require(sample_rate >= DenoiseOptions::min_rate && sample_rate <= Resampler::max_rate, "sample_rate must be from ",
            DenoiseOptions::min_rate, " to ", Resampler::max_rate, " Hz, not ", sample_rate);
    return sample_rate;
}

void check_interleaved(Signal x, Name name, std::size_t channels) {
    require(x.size() % channels == 0, name, " must hold the same number of samples for each of ", channels,
            " channels, but it has ", x.size());
    check_samples(x, name, 0, channels);
}

void check_options(const DenoiseOptions& options, std::size_t sample_rate) {
    require(options.strength >= 0 && options.strength <= DenoiseOptions::max_strength, "strength must be from 0 to ",
            DenoiseOptions::max_strength, ", not ", options.strength);
    require(options.channels >= 1 && options.channels <= DenoiseOptions::max_channels, "channels must be from 1 to ",
            DenoiseOptions::max_channels, ", not ", options.channels);
    check_interleaved(options.noise, {"noise"}, options.channels);
    const double seconds = double(options.noise.size() / options.channels) / double(sample_rate);
    require(seconds == 0 || seconds >= shortest_noise, "noise must last at least ", shortest_noise, " s, not ",
            seconds);
}

}  // namespace

class Denoiser::State {
public:
    State(std::size_t sample_rate, const DenoiseOptions& options, const Execution& execution)
        : sample_rate_(checked_rate(sample_rate)), strength_(options.strength), layout_(sample_rate) {
        check_options(options, sample_rate);
        std::vector<double> sample(options.noise.size() / options.channels);
        for (std::size_t c = 0; c < options.channels; ++c) {
            for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = options.noise[i * options.channels + c];
            const double offset =
                sum_of(sample.size(), [&](std::size_t i) { return sample[i]; }) / double(sample.size());
            for (double& value : sample) value -= offset;
            starts_.emplace_back(layout_, sample, execution);
        }
        reset();
    }

    std::size_t latency() const { return (Channel::lag + 1) * layout_.hop() - 1; }

    void push(Signal chunk, Name name, std::vector<double>& output, const Execution& execution) {
        const std::size_t width = channels_.size();
        check_interleaved(chunk, name, width);
        const std::size_t step = block_samples / width * width;
        const std::size_t most = output.size() + chunk.size() + latency() * width;
        if (most > output.capacity()) output.reserve(std::max(most, 2 * output.capacity()));
        try {
            for (std::size_t first = 0; first < chunk.size(); first += step) {
                const Signal block = chunk.slice(first, step);
                taken_ += block.size() / width;
                take(block, std::size_t(-1), output, execution);
            }
        } catch (...) {
            reset();
            throw;
        }
    }

    /// Silence pushes the last samples through.
    void flush(std::vector<double>& output) {
        const std::vector<double> silence(latency() * channels_.size());
        take(silence, channels_[0].waiting(), output, {1, {}});
        reset();
    }

    auto settings() const { return std::tuple(sample_rate_, strength_, channels_.size()); }

    void visit(Archive& archive) {
        archive(taken_, worked_);
        for (NoiseTracker& start : starts_) archive(start);
        for (Channel& channel : channels_) {
            archive(channel);
            archive.expect(channel.waiting() < layout_.hop() && worked_ <= taken_ &&
                           channel.waiting() == taken_ - worked_);
        }
    }

private:
    void reset() {
        channels_.clear();
        for (const NoiseTracker& start : starts_) channels_.emplace_back(layout_, start);
        taken_ = worked_ = 0;
    }

    /// The channels' output begins before the signal does, and after a flush goes on past its end. Neither is passed
    /// on.
    void take(Signal block, std::size_t heard, std::vector<double>& output, const Execution& execution) {
        const std::size_t width = channels_.size(), count = block.size() / width, hop = layout_.hop();
        const std::size_t hops = (channels_[0].waiting() + count) / hop, held = Channel::lag * hop;
        const std::size_t end = std::min(hops * hop, taken_ + held - worked_);
        const std::size_t begin = std::min(end, held - std::min(held, worked_)), before = output.size();
        for (std::size_t c = 0; c < width; ++c) {
            // The output grows hop by hop, so that other threads work while its pages are touched for the first time.
            const auto write = [&](std::size_t start, Signal y) {
                const std::size_t from = std::clamp(start, begin, end), to = std::clamp(start + hop, begin, end);
                if (c == 0) output.resize(before + (to - begin) * width);
                for (std::size_t i = from; i < to; ++i) output[before + (i - begin) * width + c] = y[i - start];
            };
            channels_[c].append(block.data() + c, count, width);
            if (hops > 0) channels_[c].advance(layout_, hops, heard, float(strength_), write, execution);
        }
        worked_ += hops * hop;
    }

    std::size_t sample_rate_;
    double strength_;
    Layout layout_;
    std::vector<NoiseTracker> starts_;  // each channel's tracker, as a new signal finds it
    std::vector<Channel> channels_;
    std::size_t taken_ = 0, worked_ = 0;  // samples of each channel
};

Denoiser::Denoiser(std::size_t sample_rate, const DenoiseOptions& options)
    : state_(std::make_unique<State>(sample_rate, options, Execution{})) {}
Denoiser::Denoiser(Denoiser&&) noexcept = default;
Denoiser& Denoiser::operator=(Denoiser&&) noexcept = default;
Denoiser::~Denoiser() = default;

std::size_t Denoiser::latency() const { return state_->latency(); }

void Denoiser::push(Signal chunk, std::vector<double>& output, const Execution& execution) {
    state_->push(chunk, {"chunk"}, output, execution);
}

void Denoiser::flush(std::vector<double>& output) { state_->flush(output); }

std::string Denoiser::to_bytes() const { return Archive::write(archive_layout, state_->settings(), *state_); }

Denoiser Denoiser::from_bytes(std::string_view bytes) {
    Archive archive(archive_layout, bytes);
    std::size_t sample_rate = 0;
    DenoiseOptions options;
    archive(sample_rate, options.strength, options.channels);
    Denoiser denoiser(sample_rate, options);
    archive.finish(*denoiser.state_);
    return denoiser;
}

std::vector<double> denoise(Signal x, std::size_t sample_rate, const DenoiseOptions& options,
                            const Execution& execution) {
    Denoiser::State state(sample_rate, options, execution);
    std::vector<double> y;
    state.push(x, {"x"}, y, execution);
    state.flush(y);
    return y;
}

}  // namespace voxspan
