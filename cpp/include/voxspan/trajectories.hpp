// Subspace trajectories: Algorithms 1 and 2 of the paper named in subspace.hpp.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/subspace.hpp"

namespace voxspan {

/// An angle, typed so that it cannot be mistaken for radians.
struct Degrees {
    double value;
};

struct TrajectoryOptions {
    SubspaceOptions subspace;
    Degrees max_angle{25.0};  ///< the transition bound: above 0 and below 45
    double energy = 0.9;      ///< the share of the signal's energy to keep: above 0 and at most 1
};

/// One right singular vector, followed through consecutive frames.
struct Trajectory {
    std::size_t start = 0;  ///< its first frame
    double energy = 0.0;    ///< the sum of its squared singular values (eq. 9)
    Matrix vectors;         ///< (frames, m); each row is sigma * v, signed to point the way of the row before

    /// One past its last frame.
    std::size_t stop() const { return start + vectors.rows(); }
};

/// Links right singular vectors of neighbouring frames that lie within `max_angle` of each other (Algorithm 1).
///
/// The bound is below 45 degrees, so each vector has at most one partner and no assignment is needed.
/// A vector whose singular value is not above 1e-7 of its frame's largest is rounding error, and joins nothing.
/// @param frames  singular pairs of consecutive frames
/// @return        trajectories in order of birth
/// @throws std::invalid_argument unless 0 < max_angle < 45
VOXSPAN_API std::vector<Trajectory> link_trajectories(const SubspaceFrames& frames, Degrees max_angle);

/// Keeps the fewest trajectories that hold the share `energy` of the total (Algorithm 2).
/// @return trajectories by falling energy; equal ones keep their order
/// @throws std::invalid_argument unless 0 < energy <= 1
VOXSPAN_API std::vector<Trajectory> select_trajectories(std::vector<Trajectory> family, double energy);

/// Decomposes, links and selects in one pass, storing only trajectories that could be selected.
/// @return trajectories by falling energy; none for a signal of zero energy
/// @throws std::invalid_argument if an option is out of range, or `x` is shorter than a frame or not finite
VOXSPAN_API std::vector<Trajectory> trajectories(Signal x, const TrajectoryOptions& options = {},
                                                 const Execution& execution = {});

}  // namespace voxspan
