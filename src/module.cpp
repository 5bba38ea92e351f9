#include <pthread.h>

#include <cerrno>
#include <filesystem>

#include "glue.hpp"
#include "platform/require.hpp"

namespace {

/// Raises the OSError that Python's own file functions would, or a ValueError with a `complaint` beside its message.
void translate_error(std::exception_ptr failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::filesystem::filesystem_error& error) {
        errno = error.code().value();
        PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
    } catch (const voxspan::BadSignal& error) {
        const pybind11::object raised = pybind11::handle(PyExc_ValueError)(error.what());
        raised.attr("complaint") = error.complaint();
        pybind11::set_error(PyExc_ValueError, raised);
    }
}

/// Under pickle's protocols 0 and 1, a pybind11 object aborts the interpreter. What it does for protocol 2 suits them.
void reduce_as_protocol_2(const pybind11::module_& module) {
    namespace py = pybind11;
    for (const auto& [name, type] : module.attr("__dict__").cast<py::dict>()) {
        if (!py::isinstance<py::type>(type) || py::hasattr(type, "__members__")) continue;
        const auto reduce = [](py::handle self, int) {
            return py::module_::import("builtins").attr("object").attr("__reduce_ex__")(self, 2);
        };
        type.attr("__reduce_ex__") = py::cpp_function(reduce, py::is_method(type));
    }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
    module.doc() = "The C++ core. The voxspan package is its public face.";
    pybind11::register_local_exception_translator(translate_error);
    pthread_atfork(nullptr, nullptr, [] { ++voxspan::glue::fork_depth; });
    module.def("instruction_set", voxspan::instruction_set,
               "The instruction set in use: the widest, or the one that VOXSPAN_SIMD names.");
    module.def("instruction_sets", voxspan::instruction_sets,
               "The instruction sets that this build and this processor both have, narrowest first.");
    module.def("usable_cores", voxspan::usable_cores);
    voxspan::glue::bind_denoising(module);
    voxspan::glue::bind_experiments(module);
    voxspan::glue::bind_io(module);
    voxspan::glue::bind_phonetics(module);
    voxspan::glue::bind_signal(module);
    voxspan::glue::bind_statespace(module);
    voxspan::glue::bind_subspace(module);
    voxspan::glue::bind_training(module);
    voxspan::glue::bind_words(module);
    reduce_as_protocol_2(module);
}
