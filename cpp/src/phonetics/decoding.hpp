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
    float alternative;  ///< its frequency in the likeliest reading that disagrees with the track; NaN if there is none
};

using Estimates = std::array<Estimate, all_formants>;

/// Finds the cheapest path, averages the hypotheses that agree with it, and smooths the result.
std::vector<Estimates> decode(const std::vector<Evidence>& frames, const std::vector<Prior>& priors,
                              const Tuning& tuning);

}  // namespace voxspan::phonetics
