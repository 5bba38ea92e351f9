// Paths through each frame's hypotheses. With w for a frame's weight, a path costs
//     sum over t of  w[t] cost[t] + sqrt(min(w[t - 1], w[t])) sum over k of jump_cost[k] |log F_k[t] - log F_k[t - 1]|.
#pragma once

#include <array>
#include <vector>

#include "phonetics/hypotheses.hpp"

namespace voxspan::phonetics {

struct Evidence {
    std::vector<Hypothesis> hypotheses;
    float weight;  ///< from 0 to 1: how much the frame's costs count
    float pitch;   ///< in Hz
};

/// One for each hypothesis of a frame.
using Costs = std::array<float, max_hypotheses>;

/// The cost of the cheapest whole path through each hypothesis, less a constant for each frame, by Viterbi's recursion
/// from both ends.
std::vector<Costs> path_costs(const std::vector<Evidence>& frames, const Tuning& tuning);

}  // namespace voxspan::phonetics
