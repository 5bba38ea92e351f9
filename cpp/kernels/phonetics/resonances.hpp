#pragma once

#include "kernels/signal/frames.hpp"
#include "kernels/simd/table.hpp"

namespace voxspan::kernels::phonetics {

/// In samples: a frame whose period is sought, the stretches of it that are compared, and the lags between them.
struct Periodicity {
    static constexpr std::size_t length = 256, bins = length / 2;
    static constexpr std::size_t span = 88, shortest = 3, longest = 106, lags = longest + 1 - shortest;
    static constexpr float gain = 2.0f;  ///< of the correlations, which puts them on the scale of the log spectrum
};

/// What the formant tracker does to every frame.
struct Resonances {
    static constexpr std::size_t transform_length = 512;
    static constexpr std::size_t bins = transform_length / 2 + 1;
    static constexpr std::size_t max_order = 12;

    /// An all-pole model of the bins [0, edge], which it sees as a whole band from 0 to pi.
    struct Model {
        std::size_t edge;
        std::size_t order;
        std::size_t max_iterations;  ///< of EM
        const double* cosines;       ///< (edge + 1, max_order + 1): cos(pi bin lag / edge)
    };

    /// The squared magnitude of each windowed frame's Fourier transform: (count, bins).
    /// @param window  (frames.length), at most transform_length
    /// @param roots   exp(-2 pi i k / transform_length) for k < transform_length, as (real, imaginary)
    void (*power_spectra)(const Frames<double>& frames, const double* window, const double* roots, double* spectra);

    /// Starts a row for each frame with its log spectrum, as shares of its power, then its correlations, and
    /// then the log of that power on the same scale.
    /// @param window, roots  of Periodicity::length, as above
    void (*periodicity)(const Frames<float>& frames, const float* window, const float* roots, float* rows,
                        std::size_t stride);

    /// Fits the model plus known observation noise to each spectrum, and finds its poles.
    /// @param spectra, noises  (count, bins), positive
    /// @param poles            (count, order), as (real, imaginary)
    void (*poles)(const double* spectra, const double* noises, std::size_t count, const Model& model, double* poles);
};

}  // namespace voxspan::kernels::phonetics
