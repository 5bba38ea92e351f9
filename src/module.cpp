#include <cerrno>
#include <filesystem>

#include "glue.hpp"

namespace {

/// Raises the OSError that Python's own file functions would.
void translate_file_error(std::exception_ptr failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::filesystem::filesystem_error& error) {
        errno = error.code().value();
        PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
    }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
    module.doc() = "The C++ core. The voxspan package is its public face.";
    pybind11::register_local_exception_translator(translate_file_error);
    module.def("instruction_set", voxspan::instruction_set);
    module.def("instruction_sets", voxspan::instruction_sets);
    module.def("usable_cores", voxspan::usable_cores);
    voxspan::glue::bind_formants(module);
    voxspan::glue::bind_signal(module);
    voxspan::glue::bind_statespace(module);
    voxspan::glue::bind_subspace(module);
    voxspan::glue::bind_words(module);
}
