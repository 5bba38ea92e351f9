#include "phonetics/frames.hpp"

#include <algorithm>
#include <cmath>

#include "platform/dispatch.hpp"
#include "signal/sums.hpp"
#include "signal/windows.hpp"
#include "voxspan/resample.hpp"

namespace voxspan::phonetics {
namespace {

/// Pre-emphasised and scaled to a peak of 1. The first sample is taken to have held before the start.
std::vector<double> emphasised(Signal x) {
    const auto [lowest, highest] = std::minmax_element(x.begin(), x.end());
    const double scale = 1.0 / std::max(*highest - *lowest, 1e-300);
    const double mean = sum_of(x.size(), [&](std::size_t i) { return x[i] - x[0]; }) / double(x.size()) + x[0];
    std::vector<double> y(x.size());
    y[0] = (x[0] - mean) * scale * (1 - pre_emphasis);
    for (std::size_t i = 1; i < x.size(); ++i) y[i] = ((x[i] - mean) - pre_emphasis * (x[i - 1] - mean)) * scale;
    return y;
}

Matrix spectra_of(Signal y, std::size_t count) {
    static const std::vector<double> window = hamming(frame_length);
    static const std::vector<double> roots = unit_roots<double>(Resonances::transform_length);
    Matrix spectra(count, bins);
    dispatch<Resonances>().power_spectra({y.data(), y.size(), count, frame_length, hop}, window.data(), roots.data(),
                                         spectra.data());
    // Far below any recording, and far above the rounding error that is all a constant signal leaves.
    std::for_each(spectra.data(), spectra.data() + spectra.size(), [](double& power) { power += 1e-20; });
    return spectra;
}

double correlation(Signal a, Signal b) {
    if (a.size() != b.size()) return 0.0;
    return dot(a, b) / (std::sqrt(dot(a, a)) * std::sqrt(dot(b, b)) + 1e-300);
}

/// Less its mean over the 4 ms around each sample. An offset or a rumble correlates with itself at any short lag.
std::vector<double> without_rumble(const std::vector<double>& x) {
    constexpr std::size_t reach = 8;
    std::vector<double> y(x.size());
    for (std::size_t i = reach; i + reach < x.size(); ++i) {
        for (std::size_t j = i - reach; j <= i + reach; ++j) y[i] += (x[i] - x[j]) * (1.0 / (2 * reach + 1));
    }
    return y;
}

/// Voicing is judged below 1.2 kHz, where the harmonics are strongest, at pitches from 60 to 570 Hz.
void measure_voicing(Signal y, Measurements& frames) {
    constexpr std::size_t decimation = 4, low_rate = rate / decimation;
    constexpr std::size_t shortest = 7, longest = 67;
    constexpr std::size_t length = 180;  // 45 ms, of which 28 are compared at each lag
    static const Resampler low_pass(rate, low_rate, {0.4, 0.8, 50.0});

    std::vector<double> low((length - frame_length / decimation) / 2);  // so that both kinds of frame share a centre
    Resampler resampler = low_pass;
    resampler.push(y, low);
    resampler.flush(low);
    low = without_rumble(low);

    frames.periodicity.resize(frames.count());
    frames.pitch.resize(frames.count());
    dispatch<Resonances>().periodicity({low.data(), low.size(), frames.count(), length, hop / decimation}, shortest,
                                       longest, frames.periodicity.data(), frames.pitch.data());
    for (double& period : frames.pitch) period = low_rate / period;

    constexpr std::size_t tenth = low_rate / 10, tenth_in_hops = rate / 10 / hop;
    frames.mains.resize(frames.count());
    for (std::size_t t = 0; t + tenth_in_hops < frames.count(); ++t) {
        const Signal rest = Signal(low).slice(t * hop / decimation);
        const double likeness = correlation(rest.slice(0, length), rest.slice(tenth, length));
        frames.mains[t] = std::max(frames.mains[t], likeness);
        frames.mains[t + tenth_in_hops] = likeness;
    }
}

}  // namespace

Measurements measure_frames(Signal x) {
    const std::vector<double> y = emphasised(x);
    Measurements frames{spectra_of(y, (x.size() - frame_length) / hop + 1), {}, {}, {}};
    measure_voicing(y, frames);
    return frames;
}

}  // namespace voxspan::phonetics
