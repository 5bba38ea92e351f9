// The minimum-distance classifier: Algorithm 3 of the paper named in subspace.hpp.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "voxspan/trajectories.hpp"

namespace voxspan {

/// Compares frame t of a signal with frame t of each class's subspace trajectories, exactly as published.
///
/// It needs takes of equal timing and level; for ordinary recordings use Recognizer.
/// A classifier never changes, so any number of threads may share it.
class VOXSPAN_API TrajectoryClassifier {
public:
    /// Makes a prototype of each signal.
    /// @param classes  the class of each signal; classes are numbered from 0, with no gaps
    /// @throws std::invalid_argument if an option is out of range, the classes do not fit the signals, or a signal is
    ///         silent, shorter than a frame or not finite
    TrajectoryClassifier(Span<const Signal> signals, Span<const std::size_t> classes,
                         const TrajectoryOptions& options = {}, const Execution& execution = {});

    /// Takes prototypes that are already made, so that several classifiers can share one decomposition.
    /// @param families  the selected trajectories of each example, from frames that were cut as `options` says
    /// @throws std::invalid_argument if an option is out of range, the classes do not fit the families, or a family is
    ///         empty or of another dimension
    TrajectoryClassifier(const std::vector<std::vector<Trajectory>>& families, Span<const std::size_t> classes,
                         const SubspaceOptions& options);

    /// The weighted mean distance of eq. 14, from each signal to the nearest prototype of each class.
    /// @return (signals, classes)
    /// @throws std::invalid_argument if a signal is shorter than a frame or not finite
    Matrix distances(Span<const Signal> signals, const Execution& execution = {}) const;

    /// The class at the least distance from each signal.
    std::vector<std::size_t> predict(Span<const Signal> signals, const Execution& execution = {}) const;

private:
    struct VOXSPAN_HIDDEN Prototypes;
    std::shared_ptr<const Prototypes> prototypes_;
};

}  // namespace voxspan
