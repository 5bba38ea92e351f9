#pragma once

#include "statespace/standardized.hpp"

namespace voxspan {

/// Whether the trials are long enough for the order, with the smallest block.
bool can_identify(const StandardTrials& trials, std::size_t order);

/// identify, for trials that are in standard units already.
Identification identify_standard(const StandardTrials& trials, const IdentifyOptions& options,
                                 const Execution& execution);

}  // namespace voxspan
