// Backs the core's LAPACK table with SciPy's library, so that the wheel brings no second one into the process.

#include "platform/lapack.hpp"

#include <pybind11/gil_safe_call_once.h>
#include <pybind11/pybind11.h>

#include <atomic>

namespace py = pybind11;

namespace voxspan::lapack {
namespace {

Routines import_routines() {
    const py::dict addresses = py::module_::import("voxspan._lapack").attr("addresses");
    Routines table{};
    const auto find = [&](auto*& routine, const char* name) {
        routine = reinterpret_cast<std::remove_reference_t<decltype(routine)>>(addresses[name].cast<std::size_t>());
    };
    find(table.dgesvd, "dgesvd");
    find(table.dgesdd, "dgesdd");
    find(table.dsyevd, "dsyevd");
    find(table.dgeev, "dgeev");
    find(table.dpotrf, "dpotrf");
    find(table.dgelsy, "dgelsy");
    return table;
}

}  // namespace

// SciPy takes 0.2 s to import, so that waits for the first use; later calls do not touch the GIL.
const Routines& routines() {
    static std::atomic<const Routines*> ready{nullptr};
    if (!ready) {
        const py::gil_scoped_acquire gil;
        PYBIND11_CONSTINIT static py::gil_safe_call_once_and_store<Routines> table;
        ready = &table.call_once_and_store_result(import_routines).get_stored();
    }
    return *ready;
}

}  // namespace voxspan::lapack
