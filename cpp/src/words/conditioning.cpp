#include "words/conditioning.hpp"

#include <algorithm>
#include <cmath>

#include "platform/parallel.hpp"
#include "signal/sums.hpp"
#include "words/bands.hpp"

namespace voxspan {
namespace {

/// Without the runs of repeated samples at both ends. Digital silence is such a run, whatever its offset.
Signal without_digital_silence(Signal x) {
    const auto repeats = [&](std::size_t i) {
        return (i > 0 && x[i] == x[i - 1]) || (i + 1 < x.size() && x[i] == x[i + 1]);
    };
    std::size_t first = 0;
    std::size_t stop = x.size();
    while (first < stop && repeats(first)) ++first;
    while (first < stop && repeats(stop - 1)) --stop;
    return x.slice(first, stop - first);
}

}  // namespace

Conditioner::Conditioner(std::size_t sample_rate)
    : sample_rate_(sample_rate), resampler_(sample_rate, analysis_rate, analysis_filter) {}

ConditionedSignal Conditioner::operator()(Signal recording, const Execution& execution) const {
    const Signal x = without_digital_silence(recording);
    const double mean =
        sum_of(x.size(), [&](std::size_t i) { return x[i]; }) / double(std::max<std::size_t>(x.size(), 1));
    const double spread = sum_of(x.size(), [&](std::size_t i) { return std::abs(x[i] - mean); });

    ConditionedSignal result;
    if (spread > 1e-290) {
        result.start = double(x.data() - recording.data()) / double(sample_rate_);
        result.amplitude = spread / double(x.size());
        const double scale = 1.0 / result.amplitude;
        result.samples.reserve(pieces(x.size() * analysis_rate, sample_rate_));

        Resampler resampler = resampler_;
        std::vector<double> block;
        std::vector<double> resampled{0.0};  // starts with the last sample of the block before
        constexpr std::size_t block_size = 2048;
        for (std::size_t first = 0; first < x.size(); first += block_size) {
            checkpoint(execution);
            const Signal part = x.slice(first, block_size);
            block.resize(part.size());
            std::transform(part.begin(), part.end(), block.begin(), [=](double v) { return (v - mean) * scale; });
            resampler.push(block, resampled);
            if (first + block_size >= x.size()) resampler.flush(resampled);

            const std::size_t done = result.samples.size();
            result.samples.resize(done + resampled.size() - 1);
            std::transform(resampled.begin() + 1, resampled.end(), resampled.begin(), result.samples.begin() + done,
                           [](double now, double before) { return float(now - pre_emphasis * before); });
            resampled.erase(resampled.begin(), resampled.end() - 1);
        }
    }
    result.samples.resize(std::max(result.samples.size(), LogSubspace::frame_length));
    return result;
}

}  // namespace voxspan
