// One step of the noise estimate, one bin a lane.
//
// The estimate N is a running mean of the power, in which each frame counts as far as it looks like noise:
//     weight = unvoiced / (1 + (own wide)^2.5 / doubt),
// where `own` is the bin's recent power over N, and `wide` the same within 500 Hz. Evidence fades with time, so N holds
// through a word and is quick to learn in the gap after it. Two bounds carry it over sudden changes: noise is not much
// louder than the input has just been, nor much softer than the input has been at its softest for some time.
#pragma once

#include "kernels/denoising/smoothing.hpp"

namespace voxspan::kernels::denoising::VOXSPAN_ISA {

constexpr double recent_rate = 0.27;
constexpr double fading = 0.044;
constexpr double doubt = 45.0;
constexpr double least_ratio = 0.54;
constexpr double upper_bound = 1.35;
constexpr double lower_bound = 1.0;

/// Visits a spectrum's bins, a run of lanes at a time.
template <class Step>
void each_run(const Denoising::Transform& transform, const Step& step) {
    for (size_t k = 0, bins = transform.bins; k < bins; k += lane_count<Doubles>) step(k);
}

inline Doubles at(const double* bins) { return load<Doubles>(bins); }

/// power / noise, up to 60 dB: beyond that a ratio changes nothing.
inline Doubles ratio(Doubles power, Doubles noise) { return min(power, 1e6 * noise) / noise; }

inline void track(Denoising::Observation seen, const Denoising::Transform& transform, Denoising::Noise noise) {
    Blur<Doubles, double> blur(transform.bins);
    double* power = blur.start();
    each_run(transform, [&](size_t k) { store(power + k, at(seen.latest + k) + Denoising::least_power); });

    const double* latest = blur.to(1);
    const double rate = max(recent_rate, seen.least_rate);
    const Buffer<double> own(transform.row);
    double* excess = blur.start();
    each_run(transform, [&](size_t k) {
        const Doubles recent = (1 - rate) * at(noise.recent + k) + rate * at(latest + k);
        store(noise.recent + k, recent);
        store(noise.least + k, min(at(noise.least + k), recent));
        store(&own[k], ratio(recent, at(noise.smooth + k)));
        store(excess + k, at(&own[k]));
    });

    const double* wide = blur.to(8);
    double* estimate = blur.start();
    const Doubles least = broadcast<Doubles>(least_ratio);
    each_run(transform, [&](size_t k) {
        const Doubles both = max(at(&own[k]), least) * max(at(wide + k), least);
        const Doubles weight = seen.unvoiced * doubt / (doubt + both * both * sqrt(both));
        const Doubles evidence = (1 - fading * seen.unvoiced) * at(noise.evidence + k) + weight;
        const Doubles before = at(noise.power + k), smooth = at(noise.smooth + k);
        const Doubles mean = before + weight / (evidence + 0.01) * (at(seen.earlier + k) - before);
        // The bounds come from smoothed spectra. They must not flatten the lines of a hum.
        const Doubles floor = lower_bound * min(at(noise.least + k), at(noise.least_before + k));
        const Doubles raised = mean + max(floor - smooth, Doubles{}) + Denoising::least_power;
        const Doubles bounded = min(raised, upper_bound * max(before, smooth) / smooth * at(noise.recent + k));
        store(noise.power + k, bounded);
        store(noise.evidence + k, evidence * (bounded / raised));
        store(estimate + k, bounded);
    });

    const double* smooth = blur.to(1);
    each_run(transform, [&](size_t k) { store(noise.smooth + k, at(smooth + k)); });
}

inline void whiten(const double* power, const double* noise, double share, const Denoising::Transform& transform,
                   float* whitened) {
    using Narrow = float __attribute__((vector_size(sizeof(Doubles) / 2)));
    each_run(transform, [&](size_t k) {
        // The offset keeps silence out of single precision's denormal range.
        const Narrow narrow = __builtin_convertvector(ratio(at(power + k), share * at(noise + k)) + 1e-9, Narrow);
        __builtin_memcpy(whitened + k, &narrow, sizeof narrow);
    });
}

}  // namespace voxspan::kernels::denoising::VOXSPAN_ISA
