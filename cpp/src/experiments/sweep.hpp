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

/// The minimal set of a signal whose every frame is scaled to unit energy: each psi(t) as a row, and the t of each.
/// @throws std::invalid_argument as trajectories does
std::pair<Matrix, std::vector<std::size_t>> unit_frame_vectors(Signal x, const TrajectoryOptions& options,
                                                               const Execution& execution);

}  // namespace voxspan
