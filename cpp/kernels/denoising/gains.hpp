// How much of each bin to keep, one frame a lane.
//
// A Wiener gain is snr / (1 + snr). Here log snr is a weighted sum of three views of the whitened frames:
//   - the signal subspace, which finds the formants and is steady in noise;
//   - the contrast of a bin with the bins around it, which sharpens that, and discounts noise that swells over a range;
//   - the harmonics of the voice.
#pragma once

#include "kernels/denoising/harmonics.hpp"
#include "kernels/denoising/signal_subspace.hpp"
#include "kernels/signal/lane_frames.hpp"

namespace voxspan::kernels::denoising::VOXSPAN_ISA {

class Gains {
public:
    /// @param whitened  (context + frames + context, row)
    Gains(const Denoising::Transform& transform, const float* whitened, size_t frames)
        : bins_(transform.bins),
          subspace_(transform, frames),
          harmonics_(transform, frames),
          levels_(bins_, frames, level_width),
          blur_(bins_),
          log_snr_(bins_) {
        constexpr size_t lanes = lane_count<Floats>;
        const Buffer<Floats> power(bins_);
        for (size_t column = 0; column < Timelines::columns(frames); column += lanes) {
            const float* rows[lanes];
            for (size_t lane = 0; lane < lanes; ++lane)
                rows[lane] = whitened + min(column + lane, frames + 2 * Denoising::context - 1) * transform.row;
            interleave(rows, bins_, power.data());
            subspace_.observe(column, power.data());
            harmonics_.observe(column, power.data());
            for (size_t k = 0; k < bins_; ++k) levels_.set(k, column, log(power[k] + least_level));
        }
    }

    /// The gains of the frames from `frame` on, to the power `strength`. They last until the next call.
    const Floats* of(size_t frame, float strength) {
        subspace_.measure(frame, log_snr_.data());
        add_contrast(frame);
        add_harmonics(frame);
        Floats* gains = log_snr_.data();
        for (size_t k = 0; k < bins_; ++k) {
            const Floats snr = exp(min(max(log_snr_[k], broadcast<Floats>(-20)), broadcast<Floats>(20)));
            gains[k] = (snr + least_gain) / (snr + 1);
        }
        if (strength != 1) {
            for (size_t k = 0; k < bins_; ++k) gains[k] = exp(strength * log(gains[k]));
        }
        return gains;
    }

private:
    static constexpr float bias = -4.6f;
    static constexpr float subspace_weight = 1.6f;
    static constexpr float bin_weight = 0.28f;
    static constexpr float near_weight = 0.95f;
    static constexpr float around_weight = -1.8f;
    static constexpr float harmonic_weight = 3.5f;
    static constexpr float harmonic_width = 115.0f;
    static constexpr float rumble_weight = -4.0f;
    static constexpr float rumble_width = 2.0f;
    static constexpr float level_width = 4.0f;
    static constexpr float least_level = 0.12f;
    /// Nothing is taken down by more than 40 dB.
    static constexpr float least_gain = 0.01f;

    /// A level is a log power, averaged over the context: in the bin itself, within 100 Hz of it, and within 500 Hz.
    void add_contrast(size_t frame) {
        Floats* level = blur_.start();
        for (size_t k = 0; k < bins_; ++k) {
            level[k] = levels_.average(k, frame);
            log_snr_[k] = bias + subspace_weight * log_snr_[k] + bin_weight * level[k];
        }
        const Floats* near = blur_.to(2);
        for (size_t k = 0; k < bins_; ++k) log_snr_[k] += near_weight * near[k];
        const Floats* around = blur_.to(8);
        for (size_t k = 0; k < bins_; ++k) log_snr_[k] += around_weight * around[k];
    }

    /// Harmonics fade with frequency, and no voice has any below 70 Hz.
    void add_harmonics(size_t frame) {
        Floats ripple[Ripples::bins];
        harmonics_.expect(frame, ripple);
        for (size_t k = 0; k < Ripples::bins; ++k)
            log_snr_[k] += harmonic_weight * clarity_[k] * ripple[k] + rumble_weight * rumble_[k];
    }

    size_t bins_;
    SignalSubspace subspace_;
    Harmonics harmonics_;
    Timelines levels_;
    Blur<Floats, Floats> blur_;
    Buffer<Floats> log_snr_;
    Bell<Ripples::bins> clarity_{harmonic_width}, rumble_{rumble_width};
};

}  // namespace voxspan::kernels::denoising::VOXSPAN_ISA
