#pragma once

#include <vector>

#include "voxspan/identification.hpp"

namespace voxspan {

/// z = (y - centre) / scale, channel by channel. States have no units, so only C, R and the offset change.
struct Units {
    std::vector<double> centre, scale;

    StateSpaceModel to_standard(StateSpaceModel model) const;
    StateSpaceModel to_original(StateSpaceModel model) const;
};

/// Trials in standard units, each (steps, m), with NaN where a value is missing.
using StandardTrials = std::vector<Matrix>;

struct Standardized {
    StandardTrials trials;
    Units units;
    std::size_t observed = 0;   ///< how many values are not missing
    double log_jacobian = 0.0;  ///< what turns a log-likelihood of z into one of y
};

/// Gives each channel a mean square of one, about its mean if `centred` and else about zero. Drops empty trials.
/// @throws std::invalid_argument if a value is infinite, or a channel is constant or all missing
Standardized standardize(const Trials& y, bool centred, const Execution& execution);

/// The trial with zeros, which is the mean, in its gaps.
Matrix zero_filled(Matrix trial);

}  // namespace voxspan
