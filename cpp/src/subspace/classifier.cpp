#include "voxspan/classifier.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "signal/sums.hpp"
#include "subspace/decomposition.hpp"
#include "subspace/framing.hpp"

namespace voxspan {

/// Every vector psi(t) of every prototype, grouped by frame: a query's frame t meets them all at once.
struct TrajectoryClassifier::Prototypes {
    SubspaceOptions options;
    std::vector<std::size_t> classes;     // of each prototype
    std::vector<double> total_weights;    // of each prototype: the denominator of eq. 14
    std::vector<std::size_t> boundaries;  // frame t has the vectors [boundaries[t], boundaries[t + 1])
    std::vector<std::size_t> owners;      // of each vector: its prototype
    std::vector<double> weights;          // of each vector: w = |psi|
    std::vector<double> directions;       // psi / |psi|, laid out as kernels::subspace::Directions describes
    std::size_t class_count;

    Prototypes(const std::vector<std::vector<Trajectory>>& families, Span<const std::size_t> their_classes,
               const SubspaceOptions& subspace);
    void measure(Signal x, Span<double> class_distances, const Execution& execution) const;
};

namespace {

/// Entry t is the number of vectors in the frames before t.
std::vector<std::size_t> frame_boundaries(const std::vector<std::vector<Trajectory>>& families) {
    std::vector<std::size_t> boundaries(1);
    for (const auto& family : families) {
        for (const Trajectory& trajectory : family) {
            boundaries.resize(std::max(boundaries.size(), trajectory.stop() + 1));
            for (std::size_t t = trajectory.start; t < trajectory.stop(); ++t) ++boundaries[t + 1];
        }
    }
    std::partial_sum(boundaries.begin(), boundaries.end(), boundaries.begin());
    return boundaries;
}

void check_classes(Span<const std::size_t> classes, std::size_t signal_count) {
    require(signal_count > 0, "signals is empty: give at least one example");
    require(classes.size() == signal_count, "there are ", signal_count, " signals but ", classes.size(), " labels");
    const std::set<std::size_t> used(classes.begin(), classes.end());
    require(*used.rbegin() + 1 == used.size(), "classes must be numbered from 0 with no gaps");
}

}  // namespace

TrajectoryClassifier::Prototypes::Prototypes(const std::vector<std::vector<Trajectory>>& families,
                                             Span<const std::size_t> their_classes, const SubspaceOptions& subspace)
    : options(subspace),
      classes(their_classes.begin(), their_classes.end()),
      total_weights(families.size()),
      boundaries(frame_boundaries(families)),
      owners(boundaries.back()),
      weights(boundaries.back()),
      directions(boundaries.back() * subspace.dimension + kernels::max_lanes<double>),
      class_count(1 + *std::max_element(classes.begin(), classes.end())) {
    const std::size_t m = options.dimension;
    std::vector<std::size_t> filled(boundaries.size());
    for (std::size_t owner = 0; owner < families.size(); ++owner) {
        for (const Trajectory& trajectory : families[owner]) {
            for (std::size_t t = trajectory.start; t < trajectory.stop(); ++t) {
                const auto psi = trajectory.vectors.row(t - trajectory.start);
                const double norm = std::sqrt(dot(psi, psi));
                const std::size_t first = boundaries[t];
                const std::size_t columns = boundaries[t + 1] - first;
                const std::size_t column = filled[t]++;
                owners[first + column] = owner;
                weights[first + column] = norm;
                total_weights[owner] += norm;
                if (norm == 0.0) continue;  // its square underflowed, and it weighs nothing
                for (std::size_t i = 0; i < m; ++i) directions[first * m + i * columns + column] = psi[i] / norm;
            }
        }
    }
}

// Eq. 14 with eq. 11: sum of w |w - |X v|| over sum of w.
void TrajectoryClassifier::Prototypes::measure(Signal x, Span<double> class_distances,
                                               const Execution& execution) const {
    std::vector<double> contents(weights.size());  // |X v|; zero where the query has run out
    const std::size_t count = std::min(count_frames(x.size(), options), boundaries.size() - 1);
    const std::size_t step = kernels::max_lanes<double> * frames_per_task(options);
    for (std::size_t first = 0; first < count; first += step) {
        checkpoint(execution);
        dispatch<kernels::subspace::Subspace>().norms_along(frames_of(x, first, std::min(step, count - first), options),
                                                            options.dimension, {directions.data(), &boundaries[first]},
                                                            contents.data());
    }

    std::vector<double> sums(classes.size());
    for (std::size_t k = 0; k < weights.size(); ++k) sums[owners[k]] += weights[k] * std::abs(weights[k] - contents[k]);

    std::fill(class_distances.begin(), class_distances.end(), std::numeric_limits<double>::infinity());
    for (std::size_t prototype = 0; prototype < classes.size(); ++prototype) {
        double& least = class_distances[classes[prototype]];
        least = std::min(least, sums[prototype] / total_weights[prototype]);
    }
}

TrajectoryClassifier::TrajectoryClassifier(Span<const Signal> signals, Span<const std::size_t> classes,
                                           const TrajectoryOptions& options, const Execution& execution) {
    check_options(options.subspace);
    check_classes(classes, signals.size());
    std::vector<std::vector<Trajectory>> families(signals.size());
    parallel_for(signals.size(), execution, [&](std::size_t k, const Execution& inner) {
        const Name name{"signals", k};
        check_signal(signals[k], name, options.subspace.frame_length);
        families[k] = trajectories(signals[k], options, inner);
        require(!families[k].empty(), name, " is silent, so it cannot be an example");
    });
    prototypes_ = std::make_shared<const Prototypes>(families, classes, options.subspace);
}

TrajectoryClassifier::TrajectoryClassifier(const std::vector<std::vector<Trajectory>>& families,
                                           Span<const std::size_t> classes, const SubspaceOptions& options) {
    check_options(options);
    check_classes(classes, families.size());
    for (std::size_t k = 0; k < families.size(); ++k) {
        const Name name{"families", k};
        require(!families[k].empty(), name, " has no trajectories, so it cannot be an example");
        for (const Trajectory& trajectory : families[k]) {
            require(trajectory.vectors.columns() == options.dimension, name, " is not of dimension ",
                    options.dimension);
        }
    }
    prototypes_ = std::make_shared<const Prototypes>(families, classes, options);
}

Matrix TrajectoryClassifier::distances(Span<const Signal> signals, const Execution& execution) const {
    Matrix result(signals.size(), prototypes_->class_count);
    parallel_for(signals.size(), execution, [&](std::size_t k, const Execution& inner) {
        check_signal(signals[k], {"signals", k}, prototypes_->options.frame_length);
        prototypes_->measure(signals[k], result.row(k), inner);
    });
    return result;
}

std::vector<std::size_t> TrajectoryClassifier::predict(Span<const Signal> signals, const Execution& execution) const {
    const Matrix all = distances(signals, execution);
    std::vector<std::size_t> nearest(signals.size());
    for (std::size_t k = 0; k < nearest.size(); ++k) {
        nearest[k] = std::min_element(all.row(k).begin(), all.row(k).end()) - all.row(k).begin();
    }
    return nearest;
}

}  // namespace voxspan
