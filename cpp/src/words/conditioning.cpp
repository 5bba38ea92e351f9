#include "words/conditioning.hpp"

#include <algorithm>
#include <cmath>

#include "platform/parallel.hpp"
#include "signal/sums.hpp"
#include "words/embedder.hpp"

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

/// Calls take(samples) for each block of the source, without its mean and its level, at the resampler's rate.
template <class Take>
void resample_source(const ConditionedSignal& signal, Resampler resampler, const Execution& execution,
                     const Take& take) {
    constexpr std::size_t block_size = 2048;
    std::vector<double> block, resampled;
    for (std::size_t first = 0; first < signal.source.size(); first += block_size) {
        checkpoint(execution);
        const Signal part = signal.source.slice(first, block_size);
        block.resize(part.size());
        std::transform(part.begin(), part.end(), block.begin(),
                       [mean = signal.mean, scale = 1 / signal.amplitude](double v) { return (v - mean) * scale; });
        resampled.clear();
        resampler.push(block, resampled);
        if (first + block_size >= signal.source.size()) resampler.flush(resampled);
        if (!resampled.empty()) take(resampled);
    }
}

}  // namespace

void cut_out(Span<const Extent> cuts, std::size_t factor, std::vector<float>& samples) {
    if (cuts.empty()) return;
    const auto at = [&](std::size_t place) { return samples.begin() + std::min(factor * place, samples.size()); };
    auto end = at(cuts[0].first);
    for (std::size_t k = 0; k < cuts.size(); ++k) {
        end = std::copy(at(cuts[k].stop), k + 1 < cuts.size() ? at(cuts[k + 1].first) : samples.end(), end);
    }
    samples.erase(end, samples.end());
}

Conditioner::Conditioner(std::size_t sample_rate)
    : sample_rate_(sample_rate),
      resampler_(sample_rate, analysis_rate, analysis_filter),
      widener_(sample_rate, wide_rate, wide_filter) {}

ConditionedSignal Conditioner::operator()(Signal recording, const Execution& execution) const {
    const Signal x = without_digital_silence(recording);
    const double mean =
        sum_of(x.size(), [&](std::size_t i) { return x[i]; }) / double(std::max<std::size_t>(x.size(), 1));
    const double spread = sum_of(x.size(), [&](std::size_t i) { return std::abs(x[i] - mean); });

    ConditionedSignal result;
    if (spread > 1e-290) {
        result.start = double(x.data() - recording.data()) / double(sample_rate_);
        result.amplitude = spread / double(x.size());
        result.source = x;
        result.source_rate = sample_rate_;
        result.mean = mean;
        result.samples.reserve(pieces(x.size() * analysis_rate, sample_rate_));
        double last = 0.0;
        resample_source(result, resampler_, execution, [&](const std::vector<double>& block) {
            const auto emphasised = [](double now, double before) { return float(now - pre_emphasis * before); };
            result.samples.resize(result.samples.size() + block.size());
            const auto fresh = result.samples.end() - block.size();
            *fresh = emphasised(block[0], last);
            std::transform(block.begin() + 1, block.end(), block.begin(), fresh + 1, emphasised);
            last = block.back();
        });
    }
    result.samples.resize(std::max(result.samples.size(), LogSubspace::frame_length));
    return result;
}

std::vector<float> Conditioner::widened(const ConditionedSignal& signal, const Execution& execution) const {
    constexpr std::size_t factor = wide_rate / analysis_rate;
    const std::size_t size = factor * signal.samples.size() + 2 * wide_lead;
    std::vector<float> samples;
    samples.reserve(size);
    resample_source(signal, widener_, execution, [&](const std::vector<double>& block) {
        samples.insert(samples.end(), block.begin(), block.end());
    });
    cut_out(signal.cuts, factor, samples);
    samples.insert(samples.begin(), wide_lead, 0.0f);
    samples.resize(size);
    return samples;
}

}  // namespace voxspan
