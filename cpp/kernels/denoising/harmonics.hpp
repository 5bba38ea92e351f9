// Where the harmonics of a voice lie, one frame a lane.
//
// A voice with a period of p samples at 8 kHz puts the ripple cos(2 pi k p / 256) on the log spectrum of the lowest
// band. Periods are tried half a sample apart, from 500 Hz down to 69 Hz.
#pragma once

#include "kernels/denoising/smoothing.hpp"
#include "kernels/signal/fourier.hpp"

namespace voxspan::kernels::denoising::VOXSPAN_ISA {

class Ripples {
public:
    static constexpr size_t bins = Denoising::band_bins;
    static constexpr size_t shortest = 32, periods = 200;  ///< in half samples

    explicit Ripples(const Denoising::Transform& transform)
        : fourier_(Denoising::cosine_length, transform.cosine_roots), trend_(bins), weights_(weight_width) {}

    /// fit[j] = the correlation of period j's ripple with a log spectrum, less its trend and scaled to unit norm.
    void correlate(const Floats* log_spectrum, Floats* fit) {
        Floats* trend = trend_.start();
        for (size_t k = 0; k < bins; ++k) trend[k] = log_spectrum[k];
        const Floats* smooth = trend_.to(4);
        Floats detail[bins];
        for (size_t k = 0; k < bins; ++k) detail[k] = (log_spectrum[k] - smooth[k]) * weights_[k];
        const Floats scale = 1 / sqrt(dot(detail, detail, bins) + 1e-3f);
        fourier_.forward([&](size_t k) { return k < bins ? detail[k] : Floats{}; });
        for (size_t j = 0; j < periods; ++j) fit[j] = fourier_.bin(shortest + j).re * scale;
    }

    /// ripple = the sum over j of shares[j] times period j's ripple.
    void mix(const Floats* shares, Floats* ripple) {
        fourier_.forward([&](size_t j) { return j - shortest < periods ? shares[j - shortest] : Floats{}; });
        for (size_t k = 0; k < bins; ++k) ripple[k] = fourier_.bin(k).re;
    }

private:
    /// Low harmonics are the clearest.
    static constexpr float weight_width = 55.0f;

    Fourier<Floats> fourier_;
    Blur<Floats, Floats> trend_;
    Bell<bins> weights_;
};

/// The best fit of any period to a power spectrum as it is, before anything is known of the noise.
class Voicing {
public:
    explicit Voicing(const Denoising::Transform& transform) : ripples_(transform), local_(Ripples::bins) {}

    Floats of(const Floats* power) {
        Floats* local = local_.start();
        for (size_t k = 0; k < Ripples::bins; ++k) local[k] = power[k];
        const Floats* mean = local_.to(4);
        Floats logs[Ripples::bins], fit[Ripples::periods], best{};
        for (size_t k = 0; k < Ripples::bins; ++k) logs[k] = log(power[k] + deepest_valley * mean[k] + 1e-12f);
        ripples_.correlate(logs, fit);
        for (const Floats value : fit) best = max(best, value);
        return best;
    }

private:
    static constexpr float deepest_valley = 0.05f;

    Ripples ripples_;
    Blur<Floats, Floats> local_;
};

/// The ripple to expect in each of several whitened frames: near 1 on a harmonic, near -1 between two, and 0 if no
/// period stands out. No period is ever chosen, so a doubtful one does little harm.
class Harmonics {
public:
    Harmonics(const Denoising::Transform& transform, size_t frames)
        : ripples_(transform), fits_(periods, frames, 1), nearby_(periods, frames, pitch_width) {}

    void observe(size_t column, const Floats* whitened) {
        Floats logs[Ripples::bins], fit[periods];
        for (size_t k = 0; k < Ripples::bins; ++k) logs[k] = log(whitened[k] + 1);
        ripples_.correlate(logs, fit);
        // The window blurs harmonics that lie close together, so a long period needs help.
        for (size_t j = 0; j < periods; ++j) fit[j] *= 1 + long_period_help * (float(Ripples::shortest + j) / 120 - 1);
        for (size_t j = 0; j < periods; ++j) {
            const auto at = [&](int step) { return fit[j + step < periods ? j + step : j]; };
            fits_.set(j, column, fit[j]);
            nearby_.set(j, column, max(max(max(at(-2), at(-1)), max(at(1), at(2))), fit[j]));
        }
    }

    /// A period's odds against "unvoiced" grow with its own fit, and with that of nearly the same period around it.
    void expect(size_t frame, Floats* ripple) {
        Floats odds[periods], total = broadcast<Floats>(1);
        for (size_t j = 0; j < periods; ++j) {
            odds[j] = exp(own_weight * fits_.at(j, frame) + nearby_weight * nearby_.average(j, frame) - unvoiced_bias);
            total += odds[j];
        }
        const Floats scale = 1 / total;
        for (Floats& share : odds) share *= scale;
        ripples_.mix(odds, ripple);
    }

private:
    static constexpr size_t periods = Ripples::periods;
    // Before its help no fit exceeds the norm of a ripple, 8.1. So the exponent of the odds lies between -79 and 59.
    static constexpr float own_weight = 2.2f;
    static constexpr float nearby_weight = 3.4f;
    static constexpr float unvoiced_bias = 10.0f;
    static constexpr float long_period_help = 0.55f;
    static constexpr float pitch_width = 2.4f;

    Ripples ripples_;
    Timelines fits_, nearby_;
};

}  // namespace voxspan::kernels::denoising::VOXSPAN_ISA
