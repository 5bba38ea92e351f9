#pragma once

#include "kernels/signal/frames.hpp"
#include "kernels/simd/table.hpp"

namespace voxspan::kernels::phonetics {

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

    /// For each frame, the highest peak of its normalised autocorrelation at lags in [shortest, longest], and the first
    /// lag that comes close to it. Frames must be longer than `longest` + 1 by the length that is compared.
    void (*periodicity)(const Frames<double>& frames, std::size_t shortest, std::size_t longest, double* strengths,
                        double* periods);

    /// Fits the model plus known observation noise to each spectrum, and finds its poles.
    /// @param spectra, noises  (count, bins), positive
    /// @param poles            (count, order), as (real, imaginary)
    void (*poles)(const double* spectra, const double* noises, std::size_t count, const Model& model, double* poles);
};

}  // namespace voxspan::kernels::phonetics
