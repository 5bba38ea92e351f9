#pragma once

#include "statespace/standardized.hpp"

namespace voxspan {

/// A stable model in standard units for EM to start from, with x0 = 0, P0 = I and no offset.
/// Q has full rank: that of an innovations form has the rank of the outputs, and EM is very slow to raise a rank.
StateSpaceModel starting_model(const StandardTrials& trials, std::size_t order, const StartOptions& options,
                               const Execution& execution);

}  // namespace voxspan
