#pragma once

#include "kernels/signal/frames.hpp"
#include "kernels/simd/table.hpp"

namespace voxspan::kernels::subspace {

/// Unit vectors that belong to frames. Frame t has the vectors [boundaries[t], boundaries[t + 1]), as the columns of a
/// row-major matrix of m rows that starts at entries[m * boundaries[t]]. max_lanes spare entries follow the last.
struct Directions {
    const double* entries;
    const std::size_t* boundaries;
};

/// Operations on the Toeplitz matrix X (K - m + 1, m) of each frame. No frame's result depends on another frame.
struct Subspace {
    /// The right singular pairs of X, as SubspaceFrames describes them: values (count, m), vectors (count, m, m).
    void (*singular_pairs)(const Frames<double>& frames, std::size_t m, double* values, double* vectors);
    /// norms[k] = |X v_k| for each vector k of each frame.
    void (*norms_along)(const Frames<double>& frames, std::size_t m, const Directions& directions, double* norms);
};

}  // namespace voxspan::kernels::subspace
