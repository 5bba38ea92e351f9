#include <pybind11/stl/filesystem.h>

#include "glue.hpp"
#include "platform/files.hpp"

namespace voxspan::glue {

void bind_io(py::module_& module) {
    const py::call_guard<py::gil_scoped_release> released;
    py::class_<Draft>(module, "Draft")
        .def(py::init<std::filesystem::path>())
        .def("name", &Draft::name)
        .def("create", &Draft::create, released)
        .def("commit", &Draft::commit, released)
        .def("discard", &Draft::discard);
}

}  // namespace voxspan::glue
