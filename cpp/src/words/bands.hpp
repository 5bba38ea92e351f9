// The frequency axis that words are compared on.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "kernels/words/matching.hpp"
#include "voxspan/matrix.hpp"
#include "words/frame_table.hpp"

namespace voxspan {

/// Words are analysed at this rate, whatever they were recorded at, so that any two recordings can be compared.
constexpr std::size_t analysis_rate = 8000;
constexpr std::size_t analysis_hop = analysis_rate / 100;
/// Only this share of the band up to the Nyquist frequency is used: recordings differ most near its edge.
constexpr double analysis_band = 0.95;
constexpr double pre_emphasis = 0.9;

/// Detail below this share of the speech's level, 28 dB down, is mostly the room's and not the word's.
constexpr float faintest_detail = 1.6e-3f;

constexpr std::size_t band_count = LogSubspace::bands;

/// One number for each band.
using Spectrum = std::array<float, band_count>;

/// Tables that depend only on where the bands lie.
struct Bands {
    MatrixOf<float> synthesis;  ///< (bands, m): from the diagonal sums of log G to a log spectrum
    MatrixOf<float> transform;  ///< (cepstra, bands): from a log spectrum to liftered cepstra
    MatrixOf<float> smoothing;  ///< (bands, bands): weights of the neighbours over which a microphone varies little
    Spectrum white;             ///< the spectrum of white noise after pre-emphasis
    Spectrum loudness;          ///< weights that sum a spectrum to a frame's power
};

const Bands& bands();

float power_of(const Spectrum& spectrum);

/// The power of each frame of a table of spectra.
void frame_powers(const FrameTable& spectra, std::vector<float>& powers);

/// The middle of a band, in Hz.
double centre_frequency(std::size_t band);

/// The stretch that a frame stands for, in seconds: one hop around its centre.
inline double frame_start(std::size_t frame) {
    return double(frame * analysis_hop + (LogSubspace::frame_length - analysis_hop) / 2) / analysis_rate;
}
inline double frame_end(std::size_t frame) { return frame_start(frame + 1); }

}  // namespace voxspan
