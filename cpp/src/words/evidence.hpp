#pragma once

#include <cstddef>

#include "words/matcher.hpp"
#include "words/warper.hpp"

namespace voxspan {

/// All that is known of how a stretch of sound compares with a word's takes.
struct Evidence {
    Likeness nearest;    ///< to the take that is most like it
    Likeness consensus;  ///< to the mean of the nearest takes, in which their accidents cancel
    Fit fit;             ///< of the nearest take's spectra, in the query's noise

    /// How the other takes of the consensus differ from the nearest: how even the speaker is, or how alike the
    /// speakers are. All are 0 if there is no other.
    struct Spread {
        float distance, worst_sound, worst_word, onset, ending, melody, key;
        float spectra;  ///< Fit::distance between the two nearest takes, in the query's noise
    } spread;
    float second_distance;  ///< Fit::distance of the second nearest take, or of the only one

    bool is_speech;        ///< as the network hears the nearest take
    std::size_t steps;     ///< of the nearest take
    std::size_t takes;     ///< the different ones that the nearest were chosen from
    std::size_t agreeing;  ///< the takes in the consensus

    /// Powers, with the word's at 1. A match inside running speech is more often chance than one that stands out.
    float noise;
    float before, after;  ///< the mean on each side, above the noise
    float leftover;       ///< the speech just before and after the word, as a share of that in it; 0 in a stream
};

}  // namespace voxspan
