#pragma once

#include <vector>

#include "words/bands.hpp"
#include "words/pattern.hpp"

namespace voxspan {

constexpr std::size_t step_frames = 4;

/// Sound in both of the forms in which it is compared. Step k is about frames 4 k to 4 k + 3; the last may have fewer.
struct Passage {
    FrameTable spectra;  ///< (bands, frames), with the speech at level 1; never empty
    Spectrum noise;      ///< the steady background, on that scale
    std::vector<Step> steps;
};

}  // namespace voxspan
