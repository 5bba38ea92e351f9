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

/// A network gives each frame's likely pitches, Viterbi's recursion chooses among them, and the correlations place the
/// chosen one exactly.
/// @param inputs  (frames, pitch_input_count), each row starting with what the periodicity kernel gives
/// @return        in Hz; NaN where unvoiced
std::vector<double> pitch_path(const MatrixOf<float>& inputs);

}  // namespace voxspan::phonetics
