// Where a network expects F1 to F3, from the spectra around a frame. Poles place a formant more exactly, but cannot
// tell which formant they are, or that one of them is two.
#pragma once

#include <array>
#include <cstddef>

#include "phonetics/networks.hpp"

namespace voxspan::phonetics {

/// F1 to F3 are chosen. F4 follows from them, so asking for it changes no other formant.
constexpr std::size_t chosen_formants = 3;

/// One frame's distributions.
class Prior {
public:
    /// @param probabilities  a row of `formant_probabilities`, which must outlive it
    explicit Prior(Span<const float> probabilities);

    /// Whether formant k can lie here at all.
    static bool holds(std::size_t k, float log_frequency);

    /// The negative log probability of formant k's place, from 0 at its likeliest. `holds` must be true of it.
    float cost(std::size_t k, float log_frequency) const;

    /// The likeliest place of formant k, or with `rank` 1 the likeliest that is well away from it.
    const Peak& peak(std::size_t k, std::size_t rank = 0) const { return peaks_[k][rank]; }

    /// The expected square of formant k's distance from this place, counting only what is too far to be the same peak.
    float doubt(std::size_t k, float log_frequency) const;

private:
    Span<const float> probabilities_;
    std::array<std::array<Peak, 2>, chosen_formants> peaks_;
    std::array<float, chosen_formants> tops_;
};

/// The network takes a step for every two frames.
constexpr std::size_t prior_frames = 2;

/// What the network is shown of each step.
/// @param spectra  (frames, bins), as in Measurements
MatrixOf<float> formant_inputs(const Matrix& spectra);

/// A row for each frame.
MatrixOf<float> formant_probabilities(const Matrix& spectra);

}  // namespace voxspan::phonetics
