// Normalised autocorrelation, one frame a lane.
#pragma once

#include "kernels/linalg/gram.hpp"
#include "kernels/signal/lane_frames.hpp"

namespace voxspan::kernels::phonetics::VOXSPAN_ISA {

/// r[lag] = a'b / (|a| |b|), for two stretches a and b that lie `lag` apart, around the frame's middle.
inline void normalised_correlations(const Doubles* x, size_t length, size_t shortest, size_t stop, Doubles* running,
                                    Doubles* r) {
    constexpr size_t together = 8;
    const size_t span = length - stop;
    running[0] = Doubles{};
    for (size_t i = 0; i < length; ++i) running[i + 1] = running[i] + x[i] * x[i];
    const auto energy = [&](size_t from) { return running[from + span] - running[from] + 1e-9 * running[length]; };
    const auto measure = [&](auto lags, size_t lag) {
        const size_t later = (stop + lag + lags) / 2;
        correlate<lags>(x + later, x + later - lag, span, r + lag, 1);
        for (size_t k = lag; k < lag + lags; ++k) r[k] /= sqrt(energy(later)) * sqrt(energy(later - k)) + 1e-300;
    };
    in_blocks<together>(stop, measure, shortest);
}

inline void periodicity(const Frames<double>& frames, size_t shortest, size_t longest, double* strengths,
                        double* periods) {
    const Buffer<Doubles> x(frames.length), running(frames.length + 1), r(longest + 2), heights(longest + 1);
    for (size_t first = 0; first < frames.count; first += lane_count<Doubles>) {
        gather_frames(frames, first, x.data());
        normalised_correlations(x.data(), frames.length, shortest - 1, longest + 2, running.data(), r.data());

        // Each peak's height is that of the parabola through it and its neighbours.
        Doubles strength{};
        for (size_t lag = shortest; lag <= longest; ++lag) {
            const Doubles rise = r[lag] - r[lag - 1], fall = r[lag] - r[lag + 1];
            const Doubles top = r[lag] + (rise - fall) * (rise - fall) / (8 * (rise + fall));
            heights[lag] = ((rise > 0) & (fall >= 0)) ? top : Doubles{};
            strength = max(strength, heights[lag]);
        }
        // Every multiple of the period has a peak too.
        Doubles period{};
        for (size_t lag = longest; lag >= shortest; --lag) {
            period = heights[lag] >= 0.9 * strength ? broadcast<Doubles>(double(lag)) : period;
        }
        scatter(strength, frames.count - first, strengths + first, 1);
        scatter(period, frames.count - first, periods + first, 1);
    }
}

}  // namespace voxspan::kernels::phonetics::VOXSPAN_ISA
