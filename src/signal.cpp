#include "glue.hpp"
#include "voxspan/resample.hpp"

namespace voxspan::glue {

void bind_signal(py::module_& module) {
    module.def("resample", [](const Array& x, std::size_t from, std::size_t to) {
        auto y = without_gil(1, [&](const Execution& run) { return resample(view(x), from, to, run); });
        const std::size_t length = y.size();
        return to_array(std::move(y), {length});
    });
}

}  // namespace voxspan::glue
