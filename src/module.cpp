#include "glue.hpp"

PYBIND11_MODULE(_core, module) {
    module.doc() = "The C++ core. The voxspan package is its public face.";
    module.def("instruction_set", voxspan::instruction_set);
    module.def("instruction_sets", voxspan::instruction_sets);
    module.def("usable_cores", voxspan::usable_cores);
    voxspan::glue::bind_subspace(module);
}
