// The ways of reading a frame's poles as formants, and what each costs.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "phonetics/candidates.hpp"
#include "phonetics/tuning.hpp"

namespace voxspan::phonetics {

constexpr std::size_t all_formants = 4;
constexpr std::size_t max_hypotheses = 16;
/// Poles this close in log frequency are readings of the same formant.
constexpr float agreement = 0.12f;
/// In Hz. A guess with no pole near it is broader.
constexpr float broadest_formant = 900.0f;

struct Hypothesis {
    std::array<Pole, all_formants> poles;  ///< the last has frequency 0 where the model has no pole above F3
    std::array<float, chosen_formants> log_frequencies;
    float cost;
};

/// Whether two readings differ in none of F1 to F3.
bool agree(const std::array<float, chosen_formants>& a, const std::array<float, chosen_formants>& b);

/// The cheapest readings of one frame's poles, and the cheapest that disagree with the best; from 1 to max_hypotheses.
std::vector<Hypothesis> hypotheses(Span<const Poles> models, const Prior& prior, const Tuning& tuning);

}  // namespace voxspan::phonetics
