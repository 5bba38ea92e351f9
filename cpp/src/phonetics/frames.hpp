// What the formant tracker measures in each frame before it fits any model.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "kernels/phonetics/resonances.hpp"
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
    Matrix spectra;                   ///< (frames, bins) of the pre-emphasised signal, all positive
    std::vector<double> periodicity;  ///< from 0 to about 1
    std::vector<double> pitch;        ///< in Hz; it means something only where the periodicity is high
    std::vector<double> mains;        ///< the correlation with the signal 0.1 s away: whole cycles of 50 and of 60 Hz

    std::size_t count() const { return spectra.rows(); }

    /// The frame whose centre is nearest to a sample.
    std::size_t nearest(std::size_t sample) const {
        return std::min((sample + hop / 2 - std::min(sample + hop / 2, frame_length / 2)) / hop, count() - 1);
    }
};

/// Measures every whole frame of `x`. The results do not depend on its level or offset.
Measurements measure_frames(Signal x);

}  // namespace voxspan::phonetics
