// From power spectra to the features that are aligned, one frame a lane.
#pragma once

#include "kernels/simd/elementary.hpp"
#include "kernels/words/matching.hpp"

namespace voxspan::kernels::words::VOXSPAN_ISA {

/// c = transform * log((gain S + added) / background), for the frames in one vector.
inline void hear(const float* spectra, size_t stride, const Matching::Hearing& hearing, float* cepstra,
                 size_t cepstra_stride) {
    constexpr size_t bands = LogSubspace::bands;
    Floats levels[bands];
    for (size_t b = 0; b < bands; ++b) {
        const Floats power = hearing.gain[b] * load<Floats>(spectra + b * stride) + hearing.added[b];
        levels[b] = log(power * (1 / hearing.background[b]));
    }
    constexpr size_t together = Matching::cepstra / 2;
    for (size_t first = 0; first < Matching::cepstra; first += together) {
        Sums<Floats, together> sums;
        for (size_t b = 0; b < bands; ++b) {
            for (size_t k = 0; k < together; ++k) sums[k] += hearing.transform[(first + k) * bands + b] * levels[b];
        }
        for (size_t k = 0; k < together; ++k) store(cepstra + (first + k) * cepstra_stride, sums[k]);
    }
}

/// Each frame becomes its cepstra and their deltas. All but the level c_0 are then drawn onto a sphere,
///     f <- radius f / sqrt(|f|^2 + softness),
/// so that what counts is where a spectrum's peaks are, not how sharp this take or this noise has left them.
/// Frames close to the background stay close to zero.
inline void embed(Columns<const float> spectra, const Matching::Hearing& hearing, float* cepstra,
                  Columns<float> features) {
    constexpr float delta_weight = 0.75f;
    constexpr float radius = 2.45f;
    constexpr float softness = 2.0f;
    constexpr size_t lanes = lane_count<Floats>;
    constexpr size_t count = Matching::cepstra;
    constexpr size_t context = Matching::context;

    const size_t stride = round_up(spectra.count, lanes) + round_up(2 * context, lanes);
    for (size_t t = 0; t < stride; t += lanes) {
        hear(spectra.entries - context + t, spectra.stride, hearing, &cepstra[t], stride);
    }
    for (size_t t = 0; t < spectra.count; t += lanes) {
        Floats f[2 * count];
        for (size_t k = 0; k < count; ++k) {
            const float* now = &cepstra[k * stride + t + context];
            f[k] = load<Floats>(now);
            f[count + k] = delta_weight * (load<Floats>(now + context) - load<Floats>(now - context));
        }
        const Floats squared = dot(f + 1, f + 1, 2 * count - 1);
        const Floats shrink = radius / sqrt(squared + softness);
        store(features.entries + t, f[0]);
        for (size_t k = 1; k < 2 * count; ++k) store(features.entries + k * features.stride + t, shrink * f[k]);
        store(features.entries + 2 * count * features.stride + t, f[0] * f[0] + shrink * shrink * squared);
    }
}

}  // namespace voxspan::kernels::words::VOXSPAN_ISA
