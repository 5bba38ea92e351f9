#include "phonetics/viterbi.hpp"

#include <algorithm>
#include <cmath>

namespace voxspan::phonetics {
namespace {

constexpr float impossible = 1e9f;

/// For each hypothesis of `to`, the least of arrival + own cost + jump over the hypotheses of `from`.
Costs propagate(const Evidence& from, const Costs& arrival, const Evidence& to, const float* jump_cost) {
    // Through a closure or a fricative the formants are hardly seen, and may come out anywhere.
    const float tie = std::sqrt(std::min(from.weight, to.weight));
    const float jump[chosen_formants] = {tie * jump_cost[0], tie * jump_cost[1], tie * jump_cost[2]};
    Costs targets[chosen_formants] = {};
    for (std::size_t s = 0; s < to.hypotheses.size(); ++s) {
        for (std::size_t k = 0; k < chosen_formants; ++k) targets[k][s] = jump[k] * to.hypotheses[s].log_frequencies[k];
    }
    Costs least;
    least.fill(impossible);
    for (std::size_t u = 0; u < from.hypotheses.size(); ++u) {
        const Hypothesis& source = from.hypotheses[u];
        const float so_far = arrival[u] + from.weight * source.cost;
        for (std::size_t s = 0; s < max_hypotheses; ++s) {
            float total = so_far;
            for (std::size_t k = 0; k < chosen_formants; ++k)
                total += std::abs(targets[k][s] - jump[k] * source.log_frequencies[k]);
            least[s] = total < least[s] ? total : least[s];
        }
    }
    const float offset = *std::min_element(least.begin(), least.begin() + to.hypotheses.size());
    for (float& cost : least) cost -= offset;
    return least;
}

}  // namespace

std::vector<Costs> path_costs(const std::vector<Evidence>& frames, const Tuning& tuning) {
    std::vector<Costs> costs(frames.size());
    for (std::size_t t = 1; t < frames.size(); ++t)
        costs[t] = propagate(frames[t - 1], costs[t - 1], frames[t], tuning.jump_cost);
    Costs after{};
    for (std::size_t t = frames.size(); t-- > 0;) {
        if (t + 1 < frames.size()) after = propagate(frames[t + 1], after, frames[t], tuning.jump_cost);
        for (std::size_t s = 0; s < frames[t].hypotheses.size(); ++s) {
            costs[t][s] += after[s] + frames[t].weight * frames[t].hypotheses[s].cost;
        }
    }
    return costs;
}

}  // namespace voxspan::phonetics
