#pragma once

#include "statespace/standardized.hpp"

namespace voxspan {

/// Runs EM from `start`, in standard units. The log-likelihoods are in the original ones.
/// Of the options, it leaves the choice of a start to the caller.
ModelFit run_em(const Standardized& data, StateSpaceModel start, const FitOptions& options, const Execution& execution);

}  // namespace voxspan
