#pragma once

#include <optional>

#include "words/matcher.hpp"

namespace voxspan {

/// What a word's second example adds to the evidence.
struct SecondOpinion {
    float distance;  ///< from the query
    float spread;    ///< from the best example, in the query's noise: how alike this speaker's takes are
};

/// From 0 to 1: that the query says the word whose best example fits it so.
float confidence(const Fit& best, const std::optional<SecondOpinion>& second);

}  // namespace voxspan
