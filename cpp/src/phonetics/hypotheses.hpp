// The ways of reading a frame's poles as formants, and what each costs. Costs act as negative log probabilities.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "phonetics/candidates.hpp"
#include "phonetics/prior.hpp"

namespace voxspan::phonetics {

constexpr std::size_t all_formants = 4;

struct Hypothesis {
    std::array<Pole, all_formants> poles;  ///< the last has frequency 0 where the model has no pole above F3
    std::array<float, chosen_formants> log_frequencies;
    float cost;
};

/// The cheapest readings of one frame's poles; at least one, and at most max_hypotheses.
/// @param pitch  the speaker's usual pitch nearby, in Hz: a weak hint at the size of the vocal tract
/// @param limit  where a recording ends that is too narrow to hold most voices' F3
std::vector<Hypothesis> hypotheses(Span<const Poles> models, double pitch, std::optional<double> limit);

constexpr std::size_t max_hypotheses = 24;

}  // namespace voxspan::phonetics
