// One step of the noise estimate, one bin a lane.
//
// The estimate N is a running mean of the power, in which each frame counts as far as it looks like noise:
//     weight = unvoiced / (1 + (own wide)^2.5 / doubt),
// where `own` is the bin's recent power over N, and `wide` the same around it. Evidence fades with time, so N holds
// through a word and is quick to learn in the gap after it. Two bounds carry it over sudden changes: noise is no louder
// than the input has just been, and no softer than the input has been at its softest for some time.
#pragma once

#include "kernels/denoise/smoothing.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

constexpr double fast_rate = 0.25;
constexpr double slow_rate = 0.15;
constexpr double fading = 0.056;
constexpr double doubt = 33.0;
constexpr double least_ratio = 0.7;
constexpr double upper_bound = 1.7;
constexpr double lower_bound = 0.74;

/// power / noise, up to 60 dB: beyond that a ratio changes nothing.
inline Doubles ratio(Doubles power, Doubles noise) { return min(power, 1e6 * noise) / noise; }

inline void track(const Denoising::Observation& seen, const Denoising::Transform& transform,
                  const Denoising::Noise& noise) {
    const auto each = [&](const auto& step) {
        for (size_t k = 0; k < transform.bins; k += lane_count<Doubles>) step(k);
    };
    const auto at = load<Doubles>;
    Blur<Doubles, double> powers(transform.bins), ratios(transform.bins);
    const auto smoothed = [&](const double* power) {
        double* into = powers.start();
        each([&](size_t k) { store(into + k, at(power + k) + Denoising::least_power); });
        return powers.to(1);
    };
    const auto follow = [&](double* mean, Doubles power, double rate) {
        const double share = max(rate, seen.least_rate);
        const Doubles followed = (1 - share) * at(mean) + share * power;
        store(mean, followed);
        return followed;
    };

    const double* latest = smoothed(seen.latest);
    double* own = ratios.start();
    Buffer<double> owns(transform.row);
    each([&](size_t k) {
        const Doubles fast = follow(noise.fast + k, at(latest + k), fast_rate);
        const Doubles slow = follow(noise.slow + k, at(latest + k), slow_rate);
        store(noise.least + k, min(at(noise.least + k), slow));
        const Doubles excess = ratio(fast, at(noise.power + k));
        store(own + k, excess);
        store(&owns[k], excess);
    });

    const double* wide = ratios.to(8);
    const double* earlier = smoothed(seen.earlier);
    const Doubles least = broadcast<Doubles>(least_ratio);
    each([&](size_t k) {
        const Doubles excess = max(at(&owns[k]), least) * max(at(wide + k), least);
        const Doubles weight = seen.unvoiced * doubt / (doubt + excess * excess * sqrt(excess));
        const Doubles evidence = (1 - fading * seen.unvoiced) * at(noise.evidence + k) + weight;
        const Doubles before = at(noise.power + k);
        const Doubles mean = before + weight / (evidence + 0.01) * (at(earlier + k) - before);
        const Doubles raised = max(mean, lower_bound * min(at(noise.least + k), at(noise.least_before + k)));
        const Doubles bounded = min(raised, upper_bound * at(noise.slow + k));
        store(noise.power + k, bounded);
        store(noise.evidence + k, evidence * (bounded / raised));
    });
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
