#pragma once

#include "voxspan/span.hpp"
#include "words/evidence.hpp"

namespace voxspan {

/// One number that the confidence is a function of.
struct Clue {
    const char* name;
    int sense;  ///< 1 if more of it may only raise the confidence, -1 if it may only lower it, and 0 if either
    float (*of)(const Evidence&);
};

Span<const Clue> clues();

/// That the sound says the word, and not some word that was never enrolled. No clue depends on the other words, so
/// neither does the threshold.
float log_odds(const Evidence& evidence);

}  // namespace voxspan
