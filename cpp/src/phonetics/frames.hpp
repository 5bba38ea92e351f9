// What the formant tracker measures in each frame before it fits any model.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "kernels/phonetics/resonances.hpp"
#include "phonetics/voice.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan::phonetics {

using kernels::phonetics::Resonances;

/// Every recording is analysed at this rate, in 30 ms frames every 10 ms.
constexpr std::size_t rate = 16000;
constexpr std::size_t frame_length = 480;
constexpr std::size_t hop = 160;
constexpr std::size_t bins = Resonances::bins;
constexpr double bin_width = double(rate) / Resonances::transform_length;
constexpr double pre_emphasis = 0.94;

struct Measurements {
    Matrix spectra;  ///< (frames, bins) of the pre-emphasised signal, all positive
    std::vector<Voice> voice;

    std::size_t count() const { return spectra.rows(); }

    /// The frame whose centre is nearest to a sample.
    std::size_t nearest(std::size_t sample) const {
        return std::min((sample + hop / 2 - std::min(sample + hop / 2, frame_length / 2)) / hop, count() - 1);
    }
};

/// Of every whole frame of `x`. They do not depend on its level or offset.
Matrix frame_spectra(Signal x);

inline Measurements measure_frames(Signal x) { return {frame_spectra(x), measure_voice(x)}; }

/// The values of the frames within `reach` of frame t.
inline Span<const float> nearby(Span<const float> values, std::size_t t, std::size_t reach) {
    const std::size_t first = t - std::min(t, reach);
    return values.slice(first, t + reach + 1 - first);
}

}  // namespace voxspan::phonetics
