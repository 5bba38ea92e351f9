// Second moments of windows: of the vectors that stack `length` consecutive steps of a series.
#pragma once

#include "statespace/standardized.hpp"

namespace voxspan {

/// The sum of w w' over every window of every stretch. The stretches have no gaps, and m values a step.
Matrix window_sums(const std::vector<Series>& stretches, std::size_t m, std::size_t length, const Execution& execution);

std::size_t count_windows(const StandardTrials& trials, std::size_t length);

struct WindowMoments {
    Matrix gram;                      ///< the mean of w w', positive semi-definite
    std::size_t windows;              ///< how many windows without gaps would give as much scatter
    std::vector<double> added_noise;  ///< the white noise in each channel that `gram` has and the data lack, if any
};

/// Uses the windows without a gap if there are plenty, and otherwise every pair of values that is present.
WindowMoments window_moments(const StandardTrials& trials, std::size_t length, const Execution& execution);

}  // namespace voxspan
