#include <cstring>

#include "glue.hpp"
#include "phonetics/pitch_path.hpp"
#include "phonetics/pooled.hpp"
#include "signal/checks.hpp"
#include "words/confidence.hpp"
#include "words/trials.hpp"

namespace voxspan::glue {
namespace {

Signal with_a_frame(const Array& x) {
    check_signal(view(x), {"x"}, phonetics::frame_length);
    return view(x);
}

py::array_t<float> copy_of(const MatrixOf<float>& rows) {
    return py::array_t<float>({rows.rows(), rows.columns()}, rows.data());
}

/// The fields of a struct of floats.
template <class Struct>
using Numbers = std::array<float, sizeof(Struct) / sizeof(float)>;

template <class Struct>
Struct from_numbers(const Numbers<Struct>& numbers) {
    Struct fields;
    std::memcpy(&fields, numbers.data(), sizeof fields);
    return fields;
}

/// A recording at 16 kHz that can be tracked again and again, with other numbers for the Tuning.
class FormantTrial {
public:
    explicit FormantTrial(const Array& x)
        : analyser_(phonetics::rate / 2.0, {}), seen_(analyser_.observe(with_a_frame(x), {})) {}

    /// A row for each frame: F1 to F3, and their deviations.
    Array track(const Numbers<phonetics::Tuning>& numbers) const {
        const auto tuning = from_numbers<phonetics::Tuning>(numbers);
        return to_array(without_gil(1, [&](const Execution&) {
            std::vector<double> values;
            for (const phonetics::Row& row : analyser_.track(seen_, tuning)) {
                for (const auto& field : {row.frequencies, row.deviations})
                    values.insert(values.end(), field.begin(), field.begin() + 3);
            }
            return Matrix(values, 6);
        }));
    }

private:
    phonetics::PooledAnalyser analyser_;
    phonetics::Observations seen_;
};

}  // namespace

void bind_training(py::module_& module) {
    py::class_<FormantTrial>(module, "FormantTrial").def(py::init<const Array&>()).def("track", &FormantTrial::track);
    module.def("pitch_trial", [](const Array& x, const Numbers<phonetics::PitchTuning>& numbers) {
        std::vector<double> pitches;
        for (const phonetics::Voice& voice :
             phonetics::measure_voice(with_a_frame(x), from_numbers<phonetics::PitchTuning>(numbers)))
            pitches.push_back(voice.pitch);
        return from_vector(std::move(pitches));
    });
    module.def("pitch_inputs", [](const Array& x) { return copy_of(phonetics::pitch_inputs(with_a_frame(x))); });
    module.def("formant_inputs", [](const Array& x) {
        return copy_of(phonetics::formant_inputs(phonetics::frame_spectra(with_a_frame(x))));
    });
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
