#include "glue.hpp"
#include "voxspan/resample.hpp"

namespace voxspan::glue {

void bind_signal(py::module_& module) {
    module.def("resample", [](const Array& x, std::size_t from, std::size_t to) {
        return from_vector(without_gil(1, [&](const Execution& run) { return resample(view(x), from, to, run); }));
    });
}

}  // namespace voxspan::glue
