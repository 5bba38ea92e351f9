// Lets test_viterbi.py call the tracker's search.
#include "phonetics/viterbi.cpp"

using namespace voxspan::phonetics;

/// @param hypotheses  each frame's in turn, as rows of log F1, log F2, log F3 and the cost
/// @param through     the cost of the cheapest path through each
extern "C" void search(int frames, const int* counts, const float* weights, const float* hypotheses,
                       const float* jump_costs, float* through) {
    std::vector<Evidence> evidence;
    for (int t = 0; t < frames; ++t) {
        evidence.push_back({{}, weights[t], 0.0f});
        for (int s = 0; s < counts[t]; ++s, hypotheses += 4)
            evidence[t].hypotheses.push_back({{}, {hypotheses[0], hypotheses[1], hypotheses[2]}, hypotheses[3]});
    }
    Tuning tuning{};
    std::copy_n(jump_costs, chosen_formants, tuning.jump_cost);
    const std::vector<Costs> costs = path_costs(evidence, tuning);
    for (int t = 0; t < frames; ++t) through = std::copy_n(costs[t].begin(), counts[t], through);
}
