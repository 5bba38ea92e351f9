#include "glue.hpp"
#include "voxspan/downmix.hpp"
#include "voxspan/resample.hpp"

namespace voxspan::glue {

void bind_signal(py::module_& module) {
    module.def("resample", [](const Array& x, std::size_t from, std::size_t to) {
        return from_vector(without_gil(1, [&](const Execution& run) { return resample(view(x), from, to, run); }));
    });

    using Stream = Locked<Downmixer>;
    py::class_<Stream>(module, "Downmixer")
        .def(py::init([](std::size_t sample_rate, std::size_t channels, bool live) {
            return std::make_unique<Stream>(Downmixer(sample_rate, {channels, live}));
        }))
        .def("push",
             [](Stream& self, const Array& chunk) {
                 return output_of(self, 1,
                                  [&](auto& stream, auto& output, auto&) { stream.push(view(chunk), output); });
             })
        .def("flush", [](Stream& self) {
            return output_of(self, 1, [](auto& stream, auto& output, auto&) { stream.flush(output); });
        });
}

}  // namespace voxspan::glue
