#include "glue.hpp"
#include "phonetics/frames.hpp"
#include "phonetics/prior.hpp"
#include "signal/checks.hpp"
#include "words/confidence.hpp"
#include "words/trials.hpp"

namespace voxspan::glue {
namespace {

Signal with_a_frame(const Array& x) {
    check_signal(view(x), {"x"}, phonetics::frame_length);
    return view(x);
}

py::array_t<float> copy_of(const MatrixOf<float>& rows) { return py::array_t<float>({rows.rows(), rows.columns()}, rows.data()); }

}  // namespace

void bind_training(py::module_& module) {
    module.def("pitch_inputs", [](const Array& x) { return copy_of(phonetics::pitch_inputs(with_a_frame(x))); });
    module.def("formant_inputs", [](const Array& x) { return copy_of(phonetics::formant_inputs(phonetics::frame_spectra(with_a_frame(x)))); });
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
