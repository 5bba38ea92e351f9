#pragma once

#include "kernels/statespace/kalman.hpp"
#include "voxspan/weighting.hpp"

namespace voxspan::kernels::statespace {

/// Up to max_lanes frames of unit RMS, with a model of one output for each.
struct FrameBatch {
    std::size_t count, length, order;
    const double* samples;  ///< (count, length)
    /// (count, parameters_of(order)): A row after row, c, the diagonal of Q, R.
    double* parameters;
};

static constexpr std::size_t parameters_of(std::size_t order) { return order * (order + 2) + 1; }

/// Fits with a frame in each lane. No frame's result depends on another frame.
struct FrameFitting {
    /// Sets the parameters by subspace identification. A may come out unstable.
    void (*identify)(const FrameBatch& batch, std::size_t block_size, Weighting weighting);
    /// Runs EM from x0 = 0 and P0 = I, and fills log_likelihoods (count, iterations + 1). Sets accurate[frame] to
    /// whether the steady-state form kept its digits; if not, that frame's results mean nothing.
    void (*maximize)(const FrameBatch& batch, std::size_t iterations, double* log_likelihoods, bool* accurate,
                     const Poll& poll);
};

}  // namespace voxspan::kernels::statespace
