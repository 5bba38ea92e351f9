#include "voxspan/formants.hpp"

#include "glue.hpp"

namespace voxspan::glue {
namespace {

py::tuple track_fields(FormantTrack track) {
    const std::size_t count = track.times.size();
    const py::array voiced(py::dtype::of<bool>(), {count}, {}, track.voiced.data());
    return py::make_tuple(from_vector(std::move(track.times)), to_array(std::move(track.frequencies)),
                          to_array(std::move(track.bandwidths)), to_array(std::move(track.deviations)), voiced,
                          track.time_step);
}

}  // namespace

void bind_phonetics(py::module_& module) {
    bind_choice<FormantMethod>(module, "FormantMethod",
                               {{"pooled", FormantMethod::pooled}, {"paper", FormantMethod::paper}});
    using Stream = Locked<FormantStream>;
    py::class_<Stream>(module, "FormantStream")
        .def(py::init([](std::size_t sample_rate, std::size_t count, std::optional<double> time_step,
                         FormantMethod method, Start start, std::optional<std::size_t> iterations) {
            const FormantOptions options{count, time_step, method, start, iterations};
            return std::make_unique<Stream>(FormantStream(sample_rate, options));
        }))
        .def(pickled<FormantStream>())
        .def("push",
             [](Stream& self, const Array& chunk, std::size_t threads) {
                 return track_fields(
                     self.use(threads, [&](auto& stream, auto& run) { return stream.push(view(chunk), run); }));
             })
        .def("flush", [](Stream& self, std::size_t threads) {
            return track_fields(self.use(threads, [](auto& stream, auto& run) { return stream.flush(run); }));
        });
}

}  // namespace voxspan::glue
