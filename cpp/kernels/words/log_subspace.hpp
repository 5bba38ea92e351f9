#pragma once

#include "kernels/simd/table.hpp"

namespace voxspan::kernels::words {

/// A smooth power spectrum for each frame, from the matrix logarithm of its Gram matrix.
///
/// The diagonals of log G play the part of a cepstrum. Unlike a periodogram they need no window, and unlike linear
/// prediction they follow added noise closely: the spectrum of speech plus noise is nearly the sum of their spectra.
struct LogSubspace {
    static constexpr std::size_t frame_length = 192;
    static constexpr std::size_t dimension = 28;
    static constexpr std::size_t bands = 24;

    /// spectra(b, t) = exp(sum over k of synthesis(b, k) c_k), where c_k sums the k-th diagonal of log(G_t / rows).
    /// @param starts     where in `samples` each frame starts; samples are at most about 1 in magnitude
    /// @param synthesis  (bands, dimension)
    /// @param spectra    `bands` rows, `stride` apart; each is written up to the next multiple of max_lanes<float>
    void (*spectra)(const float* samples, const std::size_t* starts, std::size_t count, const float* synthesis,
                    float* spectra, std::size_t stride);
};

}  // namespace voxspan::kernels::words
