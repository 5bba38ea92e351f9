#include "glue.hpp"
#include "words/confidence.hpp"
#include "words/trials.hpp"

namespace voxspan::glue {

void bind_training(py::module_& module) {
    module.def("embedded_steps", [](const Array& x, std::size_t sample_rate) {
        return to_array(without_gil(1, [&](const Execution&) { return WordTrials::steps(view(x), sample_rate); }));
    });
    module.def("spotting_trials", [](const Recognizer& recognizer, const Array& x) {
        return to_array(without_gil(1, [&](const Execution&) { return WordTrials::spotting(recognizer, view(x)); }));
    });
    module.def("ranking_trials", [](const Recognizer& recognizer, const Array& x) {
        return to_array(without_gil(1, [&](const Execution&) { return WordTrials::ranking(recognizer, view(x)); }));
    });
    module.def("clues", [] {
        py::dict senses;
        for (const Clue& clue : clues()) senses[clue.name] = clue.sense;
        return senses;
    });
}

}  // namespace voxspan::glue
