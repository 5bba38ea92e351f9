// The recognizer's view of speech, for training other models on.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan {

/// Log-subspace features of T frames, 24 ms long and 10 ms apart, of the band below 3.8 kHz.
struct Features {
    std::vector<double> times;        ///< (T) centres of the frames, in seconds
    std::vector<double> frequencies;  ///< (24) centres of the bands, in Hz
    Matrix spectra;                   ///< (T, 24) natural logarithm of the pre-emphasised power; at least -30
    Matrix cepstra;                   ///< (T, 18) liftered cosine transform of each row of `spectra`
};

/// @throws std::invalid_argument unless the rate is from 8 to 192 kHz and `x` is finite and at least 50 ms long
VOXSPAN_API Features features(Signal x, std::size_t sample_rate, const Execution& execution = {});

}  // namespace voxspan
