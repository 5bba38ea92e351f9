#pragma once

#include "statespace/standardized.hpp"

namespace voxspan {

/// What to do when a variance is too small for EM to move it.
enum class Stalls { accept, escape };

/// Runs EM from `start`, in standard units. The log-likelihoods are in the original ones.
/// Of the options, it leaves the choice of a start to the caller.
ModelFit run_em(const Standardized& data, StateSpaceModel start, const FitOptions& options, Stalls stalls,
                const Execution& execution);

}  // namespace voxspan
