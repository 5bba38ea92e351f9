#include "experiments/sweep.hpp"
#include "experiments/warping.hpp"
#include "glue.hpp"

namespace voxspan::glue {
namespace {

py::list sweep(const std::vector<Array>& examples, const SubspaceOptions& options,
               const std::vector<std::pair<double, double>>& angles_and_energies, std::size_t threads) {
    std::vector<Selection> selections;
    for (const auto& [angle, energy] : angles_and_energies) selections.push_back({Degrees{angle}, energy});
    const std::vector<Signal> signals = views(examples);
    auto swept = without_gil(
        threads, [&](const Execution& run) { return sweep_classifiers(signals, options, selections, run); });
    py::list pairs;
    for (SweptClassifier& one : swept) pairs.append(py::make_tuple(std::move(one.classifier), one.trajectory_counts));
    return pairs;
}

py::tuple vectors_of(const Array& x, const TrajectoryOptions& options) {
    auto [vectors, frames] =
        without_gil(1, [&](const Execution& run) { return unit_frame_vectors(view(x), options, run); });
    return py::make_tuple(to_array(std::move(vectors)), py::array_t<std::size_t>(frames.size(), frames.data()));
}

Array warp(const py::array_t<float, py::array::c_style | py::array::forcecast>& costs,
           const std::vector<std::size_t>& lengths) {
    const Span<const float> entries(costs.data(), costs.size());
    const std::size_t columns = costs.shape(1);
    return from_vector(without_gil(1, [&](const Execution&) { return warped_costs(entries, columns, lengths); }));
}

}  // namespace

void bind_experiments(py::module_& module) {
    module.def("sweep_classifiers", sweep);
    module.def("unit_frame_vectors", vectors_of);
    module.def("warped_costs", warp);
}

}  // namespace voxspan::glue
