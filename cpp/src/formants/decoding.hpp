// From each frame's hypotheses to one track through a stretch of speech.
#pragma once

#include <array>
#include <vector>

#include "formants/hypotheses.hpp"

namespace voxspan::formant {

struct Estimate {
    float log_frequency;  ///< NaN where there is none
    float variance;       ///< of log_frequency
    float bandwidth;
};

using Estimates = std::array<Estimate, all_formants>;

struct Evidence {
    std::vector<Hypothesis> hypotheses;
    float weight;  ///< from 0 to 1: how much the frame's costs count
    float pitch;   ///< in Hz
};

/// Finds the cheapest path, averages the hypotheses that agree with it, and smooths the result.
std::vector<Estimates> decode(const std::vector<Evidence>& frames);

}  // namespace voxspan::formant
