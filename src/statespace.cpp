#include <pybind11/complex.h>

#include "glue.hpp"
#include "statespace/checks.hpp"
#include "voxspan/identification.hpp"

namespace voxspan::glue {
namespace {

using namespace py::literals;
using OptionalArray = std::optional<py::array_t<double, py::array::c_style>>;

Matrix to_matrix(const Array& array) {
    Matrix matrix(array.shape(0), array.shape(1));
    std::copy_n(array.data(), matrix.size(), matrix.data());
    return matrix;
}

std::vector<double> to_vector(const Array& array) { return {array.data(), array.data() + array.size()}; }

/// (count * n, n) as (count, n, n).
Array to_stack(Matrix matrices) {
    const std::size_t n = matrices.columns(), count = matrices.rows() / n;
    return to_array(std::move(matrices), {count, n, n});
}

/// NumPy allocates the results, because it neither clears them nor faults them in one small page at a time.
Span<double> room(OptionalArray& array) {
    return array ? Span<double>(array->mutable_data(), array->size()) : Span<double>();
}

StateSpaceModel make_model(const Array& A, const Array& C, const Array& Q, const Array& R, const Array& initial_mean,
                           const std::optional<Array>& initial_covariance, const Array& offset) {
    StateSpaceModel model(to_matrix(A), to_matrix(C), to_matrix(Q), to_matrix(R));
    model.initial_mean = to_vector(initial_mean);
    model.diffuse = !initial_covariance;
    if (initial_covariance) model.initial_covariance = to_matrix(*initial_covariance);
    model.offset = to_vector(offset);
    validate(model);
    return model;
}

py::tuple model_fields(StateSpaceModel model) {
    const py::object initial_covariance =
        model.diffuse ? py::object(py::str("diffuse")) : to_array(std::move(model.initial_covariance));
    return py::make_tuple(to_array(std::move(model.A)), to_array(std::move(model.C)), to_array(std::move(model.Q)),
                          to_array(std::move(model.R)), from_vector(std::move(model.initial_mean)), initial_covariance,
                          from_vector(std::move(model.offset)));
}

py::list mode_fields(const StateSpaceModel& model, double sample_rate) {
    py::list rows;
    for (const Mode& mode : without_gil(1, [&](const Execution&) { return modes(model, sample_rate); })) {
        rows.append(py::make_tuple(mode.frequency, mode.bandwidth, mode.damping, mode.share, mode.shape, mode.pole));
    }
    return rows;
}

void bind_model(py::module_& module) {
    py::class_<StateSpaceModel>(module, "StateSpaceModel")
        .def(py::init(&make_model))
        .def("stationary_covariance",
             [](const StateSpaceModel& self) {
                 return to_array(without_gil(1, [&](auto&) { return stationary_covariance(self); }));
             })
        .def("modes", mode_fields)
        .def("smooth",
             [](const StateSpaceModel& self, const Array& y, OptionalArray means, OptionalArray covariances,
                OptionalArray lag_one) {
                 const EstimateSpans out{room(means), room(covariances), room(lag_one)};
                 return without_gil(1, [&](const Execution& run) { return smooth(self, view(y), out, run); });
             })
        .def("sample", [](const StateSpaceModel& self, std::size_t steps, std::uint64_t seed) {
            Sample path = without_gil(1, [&](const Execution& run) { return sample(self, steps, seed, run); });
            return py::make_tuple(to_array(std::move(path.states)), to_array(std::move(path.outputs)));
        });
}

// Python sees a filter that never changes: a push returns the next one. So no lock is needed.
void bind_filter(py::module_& module) {
    py::class_<KalmanFilter>(module, "KalmanFilter")
        .def(py::init<StateSpaceModel>())
        .def(py::init([](const StateSpaceModel& model, const Array& mean, const Array& covariance, const Array& vague,
                         std::size_t opening, double log_likelihood, const Array& rounding) {
            return KalmanFilter(model, {to_vector(mean), to_matrix(covariance), to_matrix(vague), opening,
                                        log_likelihood, to_matrix(rounding)});
        }))
        .def("state",
             [](const KalmanFilter& self) {
                 const FilterState& state = self.state();
                 return py::make_tuple(from_vector(state.mean), to_array(state.covariance), to_array(state.vague),
                                       state.opening, state.log_likelihood, to_array(state.rounding));
             })
        .def_property_readonly("log_likelihood", [](const KalmanFilter& self) { return self.state().log_likelihood; })
        .def("pushed",
             [](KalmanFilter next, const Array& y, OptionalArray means, OptionalArray covariances) {
                 const EstimateSpans out{room(means), room(covariances), {}};
                 without_gil(1, [&](const Execution& run) { return next.push(view(y), out, run); });
                 return next;
             })
        .def("forecast", [](const KalmanFilter& self, std::size_t steps) {
            Forecast ahead = without_gil(1, [&](const Execution& run) { return self.forecast(steps, run); });
            return py::make_tuple(to_array(std::move(ahead.means)), to_stack(std::move(ahead.covariances)),
                                  to_array(std::move(ahead.states.means)),
                                  to_stack(std::move(ahead.states.covariances)));
        });
}

void bind_choices(py::module_& module) {
    bind_choice<Weighting>(module, "Weighting",
                           {{"unweighted", Weighting::unweighted},
                            {"principal", Weighting::principal},
                            {"canonical", Weighting::canonical}});
    bind_choice<Start>(module, "Start", {{"subspace", Start::subspace}, {"arma", Start::arma}, {"ar1", Start::ar1}});
    bind_choice<StopReason>(module, "StopReason",
                            {{"converged", StopReason::converged},
                             {"iterations", StopReason::iterations},
                             {"callback", StopReason::callback},
                             {"precision", StopReason::precision}});
}

void bind_fit_options(py::module_& module) {
    py::class_<Held>(module, "Held")
        .def(py::init<>())
        .def_readwrite("A", &Held::A)
        .def_readwrite("C", &Held::C)
        .def_readwrite("Q", &Held::Q)
        .def_readwrite("R", &Held::R)
        .def_readwrite("initial_mean", &Held::initial_mean)
        .def_readwrite("initial_covariance", &Held::initial_covariance)
        .def_readwrite("offset", &Held::offset);
    py::class_<StartOptions>(module, "StartOptions")
        .def(py::init<Start, std::size_t, Weighting, std::uint64_t>(), "start"_a, "block_size"_a, "weighting"_a,
             "seed"_a);
    py::class_<FitOptions>(module, "FitOptions")
        .def(py::init([](std::size_t order, const StartOptions& start, std::optional<StateSpaceModel> initial_model,
                         const Held& held, bool offset, bool diagonal_Q, bool diagonal_R, double variance_floor,
                         std::size_t iterations, double tolerance) {
                 return FitOptions{order,      start,      std::move(initial_model), held,       offset,
                                   diagonal_Q, diagonal_R, variance_floor,           iterations, tolerance,
                                   {}};
             }),
             "order"_a, "start"_a, "initial_model"_a, "held"_a, "offset"_a, "diagonal_Q"_a, "diagonal_R"_a,
             "variance_floor"_a, "iterations"_a, "tolerance"_a);
}

py::tuple identify_trials(const std::vector<Array>& trials, std::size_t outputs, std::size_t order,
                          std::size_t block_size, Weighting weighting) {
    const IdentifyOptions options{order, block_size, weighting};
    const Trials y{views(trials), outputs};
    Identification found = without_gil(1, [&](const Execution& run) { return identify(y, options, run); });
    return py::make_tuple(model_fields(std::move(found.model)), from_vector(std::move(found.singular_values)),
                          to_array(std::move(found.S)), found.block_size);
}

py::tuple fit_trials(const std::vector<Array>& trials, std::size_t outputs, FitOptions options,
                     const py::object& progress, std::size_t threads) {
    if (!progress.is_none()) {
        options.callback = [&](std::size_t iteration, double log_likelihood) {
            const py::gil_scoped_acquire gil;
            return static_cast<bool>(py::bool_(progress(iteration, log_likelihood)));
        };
    }
    const Trials y{views(trials), outputs};
    ModelFit fit = without_gil(threads, [&](const Execution& run) { return fit_model(y, options, run); });
    return py::make_tuple(model_fields(std::move(fit.model)), from_vector(std::move(fit.log_likelihoods)),
                          fit.stop_reason);
}

py::tuple fit_each_frame(const Array& frames, std::size_t order, std::size_t iterations, const StartOptions& start,
                         const std::optional<std::array<Array, 4>>& given, std::size_t threads) {
    FrameOptions options{order, iterations, start, {}};
    if (given) {
        const auto& [A, C, Q, R] = *given;
        options.initial_models = FrameModels{to_matrix(A), to_matrix(C), to_matrix(Q), to_vector(R)};
    }
    const std::size_t length = frames.shape(1);
    FrameFits fits =
        without_gil(threads, [&](const Execution& run) { return fit_frames(view(frames), length, options, run); });
    return py::make_tuple(to_array(std::move(fits.models.A)), to_array(std::move(fits.models.C)),
                          to_array(std::move(fits.models.Q)), from_vector(std::move(fits.models.R)),
                          to_array(std::move(fits.log_likelihoods)),
                          py::array_t<std::uint8_t>(fits.valid.size(), fits.valid.data()));
}

}  // namespace

void bind_statespace(py::module_& module) {
    bind_choices(module);
    bind_model(module);
    bind_filter(module);
    bind_fit_options(module);
    module.def("check_model_size", check_model_size);
    module.def("identify", identify_trials);
    module.def("fit_model", fit_trials);
    module.def("fit_frames", fit_each_frame);
}

}  // namespace voxspan::glue
