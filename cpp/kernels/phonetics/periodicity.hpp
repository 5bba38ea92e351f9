// What shows a frame's period, one frame a lane: its spectrum and its normalised autocorrelation.
#pragma once

#include "kernels/linalg/gram.hpp"
#include "kernels/phonetics/resonances.hpp"
#include "kernels/signal/fourier.hpp"
#include "kernels/signal/lane_frames.hpp"
#include "kernels/simd/elementary.hpp"

namespace voxspan::kernels::phonetics::VOXSPAN_ISA {

/// r[lag] = a'b / (|a| |b|), for two stretches a and b that lie `lag` apart, around the frame's middle.
inline void normalised_correlations(const Floats* x, Floats* r) {
    constexpr size_t together = 8, span = Periodicity::span, stop = Periodicity::longest + 1;
    constexpr size_t margin = (Periodicity::length - span - stop) / 2;
    Floats running[Periodicity::length + 1];
    running[0] = Floats{};
    for (size_t i = 0; i < Periodicity::length; ++i) running[i + 1] = running[i] + x[i] * x[i];
    const Floats least = 1e-5f * running[Periodicity::length] + 1e-30f;
    const auto size = [&](size_t from) { return sqrt(running[from + span] - running[from] + least); };
    const auto measure = [&](auto lags, size_t lag) {
        const size_t later = margin + (stop + lag + lags / 2) / 2;
        correlate<lags>(x + later, x + later - lag, span, r + lag, 1);
        for (size_t k = lag; k < lag + lags; ++k) r[k] /= size(later) * size(later - k);
    };
    in_blocks<together>(stop, measure, Periodicity::shortest);
}

inline void periodicity(const Frames<float>& frames, const float* window, const float* roots, float* rows,
                        size_t stride) {
    constexpr size_t length = Periodicity::length, bins = Periodicity::bins;
    Floats x[length], powers[bins], r[Periodicity::longest + 1];
    Fourier<Floats> fourier(length, roots);
    for (size_t first = 0; first < frames.count; first += lane_count<Floats>) {
        float* out = rows + first * stride;
        const auto put = [&](Floats value) { scatter(value, frames.count - first, out++, stride); };
        gather_frames(frames, first, x);
        fourier.forward([&](size_t i) { return x[i] * window[i]; });
        Floats total = broadcast<Floats>(1e-30f);
        for (size_t k = 0; k < bins; ++k) total += powers[k] = fourier.bin(k).norm();
        for (const Floats power : powers) put(log(power / total + 1e-5f) / 3 + 2.5f);
        normalised_correlations(x, r);
        for (size_t lag = Periodicity::shortest; lag <= Periodicity::longest; ++lag) put(Periodicity::gain * r[lag]);
        put(log(total) / 3);
    }
}

}  // namespace voxspan::kernels::phonetics::VOXSPAN_ISA
