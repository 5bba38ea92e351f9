// The first paper's classifier under many settings, and the parts of it that an ablation changes.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "voxspan/classifier.hpp"

namespace voxspan {

/// The options that act after the decomposition.
struct Selection {
    Degrees max_angle;
    double energy;
};

struct SweptClassifier {
    TrajectoryClassifier classifier;             ///< example k is class k
    std::vector<std::size_t> trajectory_counts;  ///< of each example
};

/// A classifier for each selection. Each example is decomposed once, and linked once for each run of equal angles.
/// @throws std::invalid_argument as TrajectoryClassifier does
std::vector<SweptClassifier> sweep_classifiers(Span<const Signal> examples, const SubspaceOptions& options,
                                               Span<const Selection> selections, const Execution& execution);

/// Every vector psi(t) of a signal's minimal set, as the rows of a matrix, and the frame t of each.
/// @param unit_frames  whether each frame's X is first scaled to unit energy
/// @throws std::invalid_argument as trajectories does
std::pair<Matrix, std::vector<std::size_t>> prototype_vectors(Signal x, const TrajectoryOptions& options,
                                                              bool unit_frames, const Execution& execution);

}  // namespace voxspan
