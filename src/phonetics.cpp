#include "voxspan/formants.hpp"

#include "glue.hpp"
#include "voxspan/pitch.hpp"

namespace voxspan::glue {
namespace {

py::tuple track_fields(FormantTrack track) {
    const std::size_t count = track.times.size();
    const py::array voiced(py::dtype::of<bool>(), {count}, {}, track.voiced.data());
    return py::make_tuple(from_vector(std::move(track.times)), to_array(std::move(track.frequencies)),
                          to_array(std::move(track.bandwidths)), to_array(std::move(track.deviations)), voiced,
                          track.time_step, from_vector(std::move(track.pitch)), from_vector(std::move(track.intensity)),
                          to_array(std::move(track.alternatives)));
}

py::tuple track_fields(PitchTrack track) {
    return py::make_tuple(from_vector(std::move(track.times)), from_vector(std::move(track.frequencies)),
                          from_vector(std::move(track.intensity)), track.time_step);
}

template <class Core>
auto bind_tracker(py::module_& module, const char* name) {
    using Stream = Locked<Core>;
    return py::class_<Stream>(module, name)
        .def(pickled<Core>())
        .def("push",
             [](Stream& self, const Array& chunk, std::size_t threads) {
                 return track_fields(
                     self.use(threads, [&](auto& stream, auto& run) { return stream.push(view(chunk), run); }));
             })
        .def("flush", [](Stream& self, std::size_t threads) {
            return track_fields(self.use(threads, [](auto& stream, auto& run) { return stream.flush(run); }));
        });
}

}  // namespace

void bind_phonetics(py::module_& module) {
    bind_choice<FormantMethod>(module, "FormantMethod",
                               {{"pooled", FormantMethod::pooled}, {"paper", FormantMethod::paper}});
    bind_tracker<FormantStream>(module, "FormantStream")
        .def(py::init([](std::size_t sample_rate, std::size_t count, std::optional<double> time_step,
                         FormantMethod method, Start start, std::optional<std::size_t> iterations) {
            const FormantOptions options{count, time_step, method, start, iterations};
            return std::make_unique<Locked<FormantStream>>(FormantStream(sample_rate, options));
        }));
    bind_tracker<PitchStream>(module, "PitchStream").def(py::init([](std::size_t sample_rate, double time_step) {
        return std::make_unique<Locked<PitchStream>>(PitchStream(sample_rate, {time_step}));
    }));
}

}  // namespace voxspan::glue
