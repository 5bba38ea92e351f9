#include <pybind11/stl/filesystem.h>

#include "glue.hpp"
#include "voxspan/recognizer.hpp"

namespace voxspan::glue {

// Changes return a new recognizer, so a Python thread never alters one that another is using without the GIL.
void bind_words(py::module_& module) {
    py::class_<Recognizer>(module, "Recognizer")
        .def(py::init<std::size_t>())
        .def("sample_rate", &Recognizer::sample_rate)
        .def("labels", &Recognizer::labels)
        .def("with_example",
             [](Recognizer copy, const Array& signal, const Label& label) {
                 without_gil(1, [&](const Execution& run) { copy.add(view(signal), label, run); });
                 return copy;
             })
        .def("with_examples",
             [](Recognizer copy, const std::vector<Array>& signals, const std::vector<Label>& labels,
                std::size_t threads) {
                 without_gil(threads, [&](const Execution& run) { copy.add(views(signals), labels, run); });
                 return copy;
             })
        .def("without",
             [](Recognizer copy, const Label& label) {
                 copy.remove(label);
                 return copy;
             })
        .def("predict",
             [](const Recognizer& self, const std::vector<Array>& signals, std::size_t threads) {
                 return without_gil(threads, [&](const Execution& run) { return self.predict(views(signals), run); });
             })
        .def("save", &Recognizer::save, py::call_guard<py::gil_scoped_release>())
        .def_static("load",
                    [](const std::filesystem::path& path) {
                        return without_gil(0, [&](const Execution& run) { return Recognizer::load(path, run); });
                    })
        .def(py::pickle([](const Recognizer& self) { return py::bytes(self.to_bytes()); },
                        [](const py::bytes& state) {
                            const std::string_view bytes = state;
                            return without_gil(
                                0, [&](const Execution& run) { return Recognizer::from_bytes(bytes, run); });
                        }));
}

}  // namespace voxspan::glue
