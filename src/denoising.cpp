#include "voxspan/denoise.hpp"

#include "glue.hpp"

namespace voxspan::glue {

void bind_denoising(py::module_& module) {
    module.def("denoise", [](const Array& x, std::size_t sample_rate, double strength, std::size_t channels,
                             const Array& noise, std::size_t threads) {
        const DenoiseOptions options{strength, channels, view(noise)};
        return from_vector(
            without_gil(threads, [&](auto& run) { return denoise(view(x), sample_rate, options, run); }));
    });

    using Stream = Locked<Denoiser>;
    py::class_<Stream>(module, "Denoiser")
        .def(py::init([](std::size_t sample_rate, double strength, std::size_t channels, const Array& noise) {
            const DenoiseOptions options{strength, channels, view(noise)};
            return std::make_unique<Stream>(without_gil(1, [&](auto&) { return Denoiser(sample_rate, options); }));
        }))
        .def(pickled<Denoiser>())
        .def("latency", [](Stream& self) { return self.use(1, [](auto& stream, auto&) { return stream.latency(); }); })
        .def("push",
             [](Stream& self, const Array& chunk, std::size_t threads) {
                 return output_of(self, threads, [&](auto& stream, auto& output, auto& run) {
                     stream.push(view(chunk), output, run);
                 });
             })
        .def("flush", [](Stream& self) {
            return output_of(self, 1, [](auto& stream, auto& output, auto&) { stream.flush(output); });
        });
}

}  // namespace voxspan::glue
