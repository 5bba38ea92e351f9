#pragma once

#include <cstddef>

#include "kernels/subspace/subspace.hpp"
#include "voxspan/subspace.hpp"

namespace voxspan {

/// @throws std::invalid_argument if an option is out of range
void check_options(const SubspaceOptions& options);

/// ceil((L - K) / hop) + 1, or 0 where that is negative.
std::size_t count_frames(std::size_t length, const SubspaceOptions& options);

/// Frames [first, first + count) of `x`, as the kernels take them.
kernels::Frames<double> frames_of(Signal x, std::size_t first, std::size_t count, const SubspaceOptions& options);

/// The sum of every squared singular value of every frame, which is the sum of the squared entries of each X.
double total_energy(Signal x, const SubspaceOptions& options, const Execution& execution);

}  // namespace voxspan
