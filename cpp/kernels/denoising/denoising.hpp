#pragma once

#include "kernels/signal/frames.hpp"
#include "kernels/simd/table.hpp"

namespace voxspan::kernels::denoising {

/// What the denoiser does to every frame.
///
/// A frame is four hops of about 8 ms, so at any sample rate the bins lie about 31 Hz apart, and each constant here is
/// a number of bins or of frames.
struct Denoising {
    static constexpr std::size_t hops_a_frame = 4;
    /// A band of 4 kHz, both edges included. Each band has its own subspace, and pitch is sought in the lowest.
    static constexpr std::size_t band_bins = 129;
    /// The order of a band's Gram matrix.
    static constexpr std::size_t dimension = 12;
    /// The frames on either side that have a say in a frame's gains.
    static constexpr std::size_t context = 4;
    /// Of the transform between a band's bins and its lags. It has two points a lag.
    static constexpr std::size_t cosine_length = 512;

    /// Added to every power: it keeps digital silence from dividing by zero, and from the slow denormal numbers.
    static constexpr double least_power = 1e-280;

    /// The tables of one sample rate.
    struct Transform {
        std::size_t length;         ///< of a frame
        std::size_t bins;           ///< length / 2 + 1
        std::size_t row;            ///< the distance between spectra in memory: bins, rounded up to max_lanes<float>
        const float* window;        ///< (length)
        const float* roots;         ///< unit_roots(length)
        const float* cosine_roots;  ///< unit_roots(cosine_length)
    };

    /// What is known of the noise: arrays of `row` entries.
    struct Noise {
        double* power;         ///< the estimate
        double* smooth;        ///< the same, averaged with the neighbouring bins
        double* evidence;      ///< how many frames it rests on
        double* recent;        ///< the input's power, averaged over a few frames and bins
        double* least;         ///< of `recent`, in the stretch of time that is under way
        double* least_before;  ///< and in the one before
    };

    /// One step of the noise estimate.
    struct Observation {
        const double* latest;   ///< the power of the latest frame, which says where there is speech
        const double* earlier;  ///< that of a frame a little before it, from which the estimate learns
        double unvoiced;        ///< from 0 to 1: how surely no voice sounds
        double least_rate;      ///< for `recent`: 1 / n in the n-th frame, so that it starts as a plain mean
    };

    /// @param powers   (count, row): the squared magnitude of each windowed frame's Fourier transform
    /// @param voicing  (count): how well some harmonic series fits the lowest band; noise gives 2 and a vowel 4
    void (*analyse)(const Frames<double>& frames, const Transform& transform, double* powers, float* voicing);

    void (*track)(Observation observation, const Transform& transform, Noise noise);

    /// whitened = power / (share noise), within bounds.
    void (*whiten)(const double* power, const double* noise, double share, const Transform& transform, float* whitened);

    /// Finds the part of each frame that is noise. Added up where they overlap, they are what to take from the signal.
    /// @param whitened  (context + count + context, row)
    /// @param removed   (count, length)
    void (*separate)(const Frames<double>& frames, const float* whitened, const Transform& transform, float strength,
                     double* removed);
};

}  // namespace voxspan::kernels::denoising
