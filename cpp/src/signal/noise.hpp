// The steps that the noise estimates of words and formants share. Each chooses its own quiet frames.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace voxspan {

/// The geometric mean of power(band, 0) ... power(band, frames - 1), in each band. One loud frame hardly moves it.
template <std::size_t Bands, class Power>
std::array<float, Bands> typical_spectrum(std::size_t frames, const Power& power) {
    std::array<float, Bands> logs{};
    for (std::size_t t = 0; t < frames; ++t) {
        for (std::size_t b = 0; b < Bands; ++b) logs[b] += std::log(power(b, t));
    }
    for (float& sum : logs) sum = std::exp(sum / float(frames));
    return logs;
}

/// The factor by which `spectrum` exceeds `base` in its valleys: the ratio of this rank, from 0 for the least.
/// Speech leaves valleys, so with the spectrum of white noise for `base` this is the level of the noise under it.
template <class Powers>
auto valley_ratio(Powers spectrum, const Powers& base, std::size_t rank) {
    for (std::size_t b = 0; b < spectrum.size(); ++b) spectrum[b] /= base[b];
    std::nth_element(spectrum.begin(), spectrum.begin() + rank, spectrum.end());
    return spectrum[rank];
}

}  // namespace voxspan
