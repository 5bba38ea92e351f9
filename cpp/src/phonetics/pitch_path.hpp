// From what shows each frame's period to one track.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/phonetics/resonances.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan::phonetics {

using kernels::phonetics::Periodicity;

constexpr std::size_t pitch_rate = 4000;
/// The lowest bins are also shown against the background.
constexpr std::size_t background_bins = 64;
constexpr std::size_t pitch_input_count = Periodicity::bins + Periodicity::lags + 1 + background_bins + 4;

/// Where a row of inputs has the frame's rise over the background: 0 for 13 dB, and 1 for each 13 dB more.
constexpr std::size_t rise_input = Periodicity::bins + Periodicity::lags;

/// Every field is a positive float, and costs are negative log probabilities. tools/training/pitch_tuning.py fits them.
struct PitchTuning {
    float voicing;    ///< of any voiced frame
    float faintness;  ///< more, where the frame does not rise over the background
    float straying;   ///< for each octave, up to one, beyond half an octave from the usual pitch nearby
    float switching;  ///< of starting or ending a voiced stretch
    float jumping;    ///< for a change of 1 in log pitch from one frame to the next
    float ringing;    ///< of a high pitch, for each unit by which the correlation over 10 ms falls short of 0.7
    float trust;      ///< in the harmonics' pitch over the network's, for each unit of correlation at its period
};

inline constexpr PitchTuning fitted_pitch_tuning =
#include "phonetics/fitted/pitch_tuning.inc"
    ;

/// A network gives each frame's likely pitches, and Viterbi's recursion chooses among them.
/// @param inputs  (frames, pitch_input_count), each row starting with what the periodicity kernel gives
/// @return        in Hz; NaN where unvoiced
std::vector<double> pitch_path(const MatrixOf<float>& inputs, const PitchTuning& tuning);

}  // namespace voxspan::phonetics
