// From each frame's hypotheses to one track through a stretch of speech.
#pragma once

#include <array>
#include <vector>

#include "phonetics/viterbi.hpp"

namespace voxspan::phonetics {

struct Estimate {
    float log_frequency;  ///< NaN where there is none
    float variance;       ///< of log_frequency
    float bandwidth;
};

using Estimates = std::array<Estimate, all_formants>;

/// Finds the cheapest path, averages the hypotheses that agree with it, and smooths the result.
std::vector<Estimates> decode(const std::vector<Evidence>& frames);

}  // namespace voxspan::phonetics
