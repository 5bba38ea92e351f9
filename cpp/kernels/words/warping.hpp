#pragma once

#include "kernels/words/matching.hpp"

namespace voxspan::kernels::words {

/// What the network makes of 40 ms.
struct Step {
    static constexpr std::size_t dimensions = 61;

    float direction[dimensions];  ///< of length 1: what is said
    float certainty;              ///< the length of the network's output, which grows with how sure it is of that
    float pitch;                  ///< log(Hz / 170)
    float voicing;                ///< from 0 to 1
    float presence;               ///< from 0.1 in a pause to 1 in even a faint sound of speech
    float loudness;               ///< of the speech alone: from 0, at 35 dB under its peak, to 1
};

/// Aligns steps with an example's as they come, one example step a lane. Nothing here allocates.
///
/// With d(t, s) = 1 - q_t'e_s, each example step s is charged once, by its weight, at the query step that passes it:
///     A(t, s) = min( A(t - 1, s)     + w_s v_t (stay + stay_rate d(t, s)),
///                    A(t - 1, s - 1) + w_s d(t, s),
///                    A(t - 1, s - k) + w_s d(t, s) + the sum of w_j (d(t, j) + skip) over s - k < j < s )
/// for k up to `longest_move`. v_t is the presence of speech, so waiting in a pause costs little. The weights sum to 1,
/// so A(t, last) is a mean distance, whatever the word's length.
struct Warping {
    static constexpr float stay = 0.1f, stay_rate = 0.5f, skip = 0.08f;
    static constexpr std::size_t longest_move = 3;
    static constexpr float unreachable = 1e30f;

    /// An example's table has a row for each dimension, and last one of weights.
    static constexpr std::size_t example_rows = Step::dimensions + 1;
    /// A row of A or d is `width_of(steps)` long, and its entry for step 0 is at `lead`.
    static constexpr std::size_t lead = max_lanes<float>;
    static constexpr std::size_t width_of(std::size_t steps) { return (steps + 2 * lead - 1) / lead * lead; }

    /// @param distances  `count` rows of d
    /// @param totals     `count` + 1 rows of A, of which the first is given. Before step 0, each must hold the cost of
    ///                   starting the word at the next query step, and before that `unreachable`.
    void (*advance)(const Step* query, std::size_t count, Columns<const float> example, float* distances,
                    float* totals);
};

}  // namespace voxspan::kernels::words
