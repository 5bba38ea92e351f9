#include "experiments/sweep.hpp"

#include <cmath>
#include <numeric>

#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "signal/sums.hpp"
#include "subspace/decomposition.hpp"
#include "subspace/framing.hpp"

namespace voxspan {
namespace {

using Family = std::vector<Trajectory>;

SubspaceFrames all_frames(Signal x, Name name, const SubspaceOptions& options, const Execution& execution) {
    check_options(options);
    check_signal(x, name, options.frame_length);
    SubspaceFrames frames = allocate_frames(count_frames(x.size(), options), options.dimension);
    decompose(x, 0, options, execution, frames);
    return frames;
}

}  // namespace

std::vector<SweptClassifier> sweep_classifiers(Span<const Signal> examples, const SubspaceOptions& options,
                                               Span<const Selection> selections, const Execution& execution) {
    std::vector<std::vector<Family>> kept(selections.size(), std::vector<Family>(examples.size()));
    parallel_for(examples.size(), execution, [&](std::size_t k, const Execution& inner) {
        const SubspaceFrames frames = all_frames(examples[k], {"signals", k}, options, inner);
        Family linked;
        for (std::size_t s = 0; s < selections.size(); ++s) {
            if (s == 0 || selections[s].max_angle.value != selections[s - 1].max_angle.value) {
                linked = link_trajectories(frames, selections[s].max_angle);
            }
            kept[s][k] = select_trajectories(linked, selections[s].energy);
        }
    });
    std::vector<std::size_t> classes(examples.size());
    std::iota(classes.begin(), classes.end(), 0);
    std::vector<SweptClassifier> swept;
    for (const std::vector<Family>& families : kept) {
        swept.push_back({TrajectoryClassifier(families, classes, options), {}});
        for (const Family& family : families) swept.back().trajectory_counts.push_back(family.size());
    }
    return swept;
}

std::pair<Matrix, std::vector<std::size_t>> unit_frame_vectors(Signal x, const TrajectoryOptions& options,
                                                               const Execution& execution) {
    SubspaceFrames frames = all_frames(x, {"x"}, options.subspace, execution);
    for (std::size_t t = 0; t < frames.values.rows(); ++t) {
        const Span<double> values = frames.values.row(t);
        const double norm = std::sqrt(dot(values, values));
        for (double& value : values) value = norm > 0.0 ? value / norm : 0.0;
    }
    std::vector<double> rows;
    std::vector<std::size_t> their_frames;
    for (const Trajectory& psi : select_trajectories(link_trajectories(frames, options.max_angle), options.energy)) {
        rows.insert(rows.end(), psi.vectors.data(), psi.vectors.data() + psi.vectors.size());
        for (std::size_t t = psi.start; t < psi.stop(); ++t) their_frames.push_back(t);
    }
    return {Matrix(rows, options.subspace.dimension), std::move(their_frames)};
}

}  // namespace voxspan
