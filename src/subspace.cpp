#include "glue.hpp"
#include "voxspan/classifier.hpp"

namespace voxspan::glue {
namespace {

using namespace py::literals;

py::tuple frame_fields(SubspaceFrames frames) {
    const std::size_t count = frames.values.rows();
    const std::size_t m = frames.values.columns();
    return py::make_tuple(to_array(std::move(frames.values)), to_array(std::move(frames.vectors), {count, m, m}));
}

void bind_options(py::module_& module) {
    bind_choice<Solver>(module, "Solver", {{"kernel", Solver::kernel}, {"lapack", Solver::lapack}});
    py::class_<SubspaceOptions>(module, "SubspaceOptions")
        .def(py::init([](std::size_t frame_length, std::size_t hop_length, std::size_t dimension, Solver solver) {
                 return SubspaceOptions{frame_length, hop_length, dimension, solver};
             }),
             "frame_length"_a, "hop_length"_a, "dimension"_a, "solver"_a);
    py::class_<TrajectoryOptions>(module, "TrajectoryOptions")
        .def(py::init([](const SubspaceOptions& subspace, double max_angle, double energy) {
                 return TrajectoryOptions{subspace, Degrees{max_angle}, energy};
             }),
             "subspace"_a, "max_angle"_a, "energy"_a);
}

void bind_stream(py::module_& module) {
    using Stream = Locked<SubspaceStream>;
    py::class_<Stream>(module, "SubspaceStream")
        .def(py::init([](const SubspaceOptions& options) { return std::make_unique<Stream>(SubspaceStream(options)); }))
        .def(pickled<SubspaceStream>())
        .def("push",
             [](Stream& self, const Array& chunk, std::size_t threads) {
                 return frame_fields(
                     self.use(threads, [&](auto& stream, auto& run) { return stream.push(view(chunk), run); }));
             })
        .def("flush", [](Stream& self) {
            return frame_fields(self.use(1, [](auto& stream, auto&) { return stream.flush(); }));
        });
}

py::list find_trajectories(const Array& x, const TrajectoryOptions& options, std::size_t threads) {
    auto found = without_gil(threads, [&](const Execution& run) { return trajectories(view(x), options, run); });
    py::list fields;
    for (Trajectory& trajectory : found) {
        const std::size_t stop = trajectory.stop();
        fields.append(
            py::make_tuple(trajectory.start, stop, trajectory.energy, to_array(std::move(trajectory.vectors))));
    }
    return fields;
}

void bind_classifier(py::module_& module) {
    py::class_<TrajectoryClassifier>(module, "TrajectoryClassifier")
        .def(py::init([](const std::vector<Array>& signals, const std::vector<std::size_t>& classes,
                         const TrajectoryOptions& options, std::size_t threads) {
            return without_gil(threads, [&](const Execution& run) {
                return TrajectoryClassifier(views(signals), classes, options, run);
            });
        }))
        .def("distances",
             [](const TrajectoryClassifier& self, const std::vector<Array>& signals, std::size_t threads) {
                 return to_array(
                     without_gil(threads, [&](const Execution& run) { return self.distances(views(signals), run); }));
             })
        .def("predict", [](const TrajectoryClassifier& self, const std::vector<Array>& signals, std::size_t threads) {
            return without_gil(threads, [&](const Execution& run) { return self.predict(views(signals), run); });
        });
}

}  // namespace

void bind_subspace(py::module_& module) {
    bind_options(module);
    bind_stream(module);
    bind_classifier(module);
    module.def("toeplitz",
               [](const Array& frame, std::size_t dimension) { return to_array(toeplitz(view(frame), dimension)); });
    module.def("trajectories", find_trajectories);
}

}  // namespace voxspan::glue
