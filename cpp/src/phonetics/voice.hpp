// The pitch and the intensity of each frame, for `pitch` and for the formant tracker alike.
#pragma once

#include <vector>

#include "phonetics/pitch_path.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan::phonetics {

struct Voice {
    static constexpr double silence = -300.0;  ///< the intensity of digital silence, as in Praat

    double pitch;      ///< in Hz; NaN where the frame is not voiced
    double intensity;  ///< in dB
};

/// For every whole frame of a signal at the analysis rate. The pitch does not depend on its level or offset.
std::vector<Voice> measure_voice(Signal x, const PitchTuning& tuning = fitted_pitch_tuning);

/// What the pitch network is shown of each frame, for training it.
MatrixOf<float> pitch_inputs(Signal x);

}  // namespace voxspan::phonetics
