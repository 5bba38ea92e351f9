#include <pybind11/stl/filesystem.h>

#include "glue.hpp"
#include "voxspan/features.hpp"
#include "voxspan/spotter.hpp"

namespace voxspan::glue {
namespace {

py::tuple match_fields(const Match& match) {
    py::list runners_up;
    for (const auto& [label, confidence] : match.runners_up) runners_up.append(py::make_tuple(label, confidence));
    return py::make_tuple(match.label, match.confidence, match.start, match.end, py::tuple(runners_up));
}

py::list event_fields(const std::vector<Match>& events) {
    py::list fields;
    for (const Match& event : events) fields.append(match_fields(event));
    return fields;
}

py::list advice_fields(const Recognizer& recognizer, std::size_t first, std::size_t threads) {
    py::list fields;
    for (const Advice& note :
         without_gil(threads, [&](const Execution& run) { return recognizer.advice_from(first, run); })) {
        fields.append(py::make_tuple(note.kind, note.example, note.label, note.other));
    }
    return fields;
}

py::tuple feature_fields(const Array& x, std::size_t sample_rate) {
    Features found = without_gil(1, [&](const Execution& run) { return features(view(x), sample_rate, run); });
    return py::make_tuple(from_vector(std::move(found.times)), from_vector(std::move(found.frequencies)),
                          to_array(std::move(found.spectra)), to_array(std::move(found.cepstra)));
}

void bind_spotter(py::module_& module) {
    using Stream = Locked<Spotter>;
    py::class_<Stream>(module, "Spotter")
        .def(py::init([](const Recognizer& recognizer, std::size_t sample_rate) {
            return std::make_unique<Stream>(Spotter(recognizer, sample_rate));
        }))
        .def(pickled<Spotter>())
        .def("push",
             [](Stream& self, const Array& chunk) {
                 return event_fields(
                     self.use(1, [&](auto& spotter, auto& run) { return spotter.push(view(chunk), run); }));
             })
        .def("flush",
             [](Stream& self) {
                 return event_fields(self.use(1, [](auto& spotter, auto&) { return spotter.flush(); }));
             })
        .def("reset", [](Stream& self) { self.use(1, [](auto& spotter, auto&) { spotter.reset(); }); });
}

}  // namespace

// Changes return a new recognizer, so a Python thread never alters one that another is using without the GIL.
void bind_words(py::module_& module) {
    using Kind = Advice::Kind;
    bind_choice<Kind>(module, "AdviceKind",
                      {{"clipped", Kind::clipped},
                       {"cut off", Kind::cut_off},
                       {"short", Kind::too_short},
                       {"unlike", Kind::unlike},
                       {"alike", Kind::alike},
                       {"contains", Kind::contains},
                       {"steady", Kind::steady}});
    py::class_<Recognizer>(module, "Recognizer")
        .def(py::init<std::size_t>())
        .def_readonly_static("max_seconds", &Recognizer::max_seconds)
        .def("sample_rate", &Recognizer::sample_rate)
        .def("has_words", &Recognizer::has_words)
        .def("labels", &Recognizer::labels)
        .def("with_example",
             [](Recognizer copy, const Array& signal, const std::optional<Label>& label) {
                 without_gil(1, [&](const Execution& run) { copy.add(view(signal), label, run); });
                 return copy;
             })
        .def("fitted",
             [](Recognizer copy, const std::vector<Array>& signals, const std::vector<Label>& labels,
                std::size_t threads) {
                 without_gil(threads, [&](const Execution& run) { copy.fit(views(signals), labels, run); });
                 return copy;
             })
        .def("without",
             [](Recognizer copy, const std::optional<Label>& label) {
                 copy.remove(label);
                 return copy;
             })
        .def("with_sensitivity",
             [](Recognizer copy, double value, const std::optional<Label>& label) {
                 copy.set_sensitivity(value, label);
                 return copy;
             })
        .def("resampled",
             [](const Recognizer& self, std::size_t sample_rate) {
                 return without_gil(0, [&](const Execution& run) { return self.resampled(sample_rate, run); });
             })
        .def("sensitivities",
             [](const Recognizer& self) {
                 return std::pair(self.sensitivities().overall, self.sensitivities().by_word);
             })
        .def("advice", advice_fields)
        .def(
            "recognize",
            [](const Recognizer& self, const Array& x) {
                return match_fields(without_gil(1, [&](const Execution& run) { return self.recognize(view(x), run); }));
            })
        .def("predict",
             [](const Recognizer& self, const std::vector<Array>& signals, std::size_t threads) {
                 return without_gil(threads, [&](const Execution& run) { return self.predict(views(signals), run); });
             })
        .def("scores",
             [](const Recognizer& self, const std::vector<Array>& signals, std::size_t threads) {
                 return to_array(
                     without_gil(threads, [&](const Execution& run) { return self.scores(views(signals), run); }));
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
    bind_spotter(module);
    module.def("features", feature_fields);
}

}  // namespace voxspan::glue
