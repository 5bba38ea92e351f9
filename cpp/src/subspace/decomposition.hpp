#pragma once

#include <cstddef>

#include "voxspan/subspace.hpp"

namespace voxspan {

/// Room for `count` frames.
SubspaceFrames allocate_frames(std::size_t count, std::size_t dimension);

/// How many frames make one task: a millisecond or so of work, in whole vectors of lanes where they are used.
std::size_t frames_per_task(const SubspaceOptions& options);

/// Fills `out` with the singular pairs of as many frames of `x` as it has room for, from frame `first` on.
void decompose(Signal x, std::size_t first, const SubspaceOptions& options, const Execution& execution,
               SubspaceFrames& out);

}  // namespace voxspan
