#include "phonetics/frames.hpp"

#include <algorithm>
#include <cmath>

#include "platform/dispatch.hpp"
#include "signal/sums.hpp"
#include "signal/windows.hpp"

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

}  // namespace

Matrix frame_spectra(Signal x) { return spectra_of(emphasised(x), (x.size() - frame_length) / hop + 1); }

}  // namespace voxspan::phonetics
