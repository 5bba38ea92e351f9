#include "formants/frames.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "platform/dispatch.hpp"
#include "signal/sums.hpp"
#include "signal/windows.hpp"
#include "voxspan/resample.hpp"

namespace voxspan::formant {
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
    static const auto roots = [] {
        std::vector<std::complex<double>> table(bins);
        for (std::size_t k = 0; k < bins; ++k) table[k] = std::polar(1.0, -pi * double(k) / (bins - 1));
        return table;
    }();
    Matrix spectra(count, bins);
    dispatch<kernels::Resonances>().power_spectra({y.data(), y.size(), count, frame_length, hop}, window.data(),
                                                  reinterpret_cast<const double*>(roots.data()), spectra.data());
    // Far below any recording, and far above the rounding error that is all a constant signal leaves.
    std::for_each(spectra.data(), spectra.data() + spectra.size(), [](double& power) { power += 1e-20; });
    return spectra;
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

    frames.periodicity.resize(frames.count());
    frames.pitch.resize(frames.count());
    dispatch<kernels::Resonances>().periodicity({low.data(), low.size(), frames.count(), length, hop / decimation},
                                                shortest, longest, frames.periodicity.data(), frames.pitch.data());
    for (double& period : frames.pitch) period = low_rate / period;
}

}  // namespace

Measurements measure_frames(Signal x) {
    const std::vector<double> y = emphasised(x);
    Measurements frames{spectra_of(y, (x.size() - frame_length) / hop + 1), {}, {}};
    measure_voicing(y, frames);
    return frames;
}

}  // namespace voxspan::formant
