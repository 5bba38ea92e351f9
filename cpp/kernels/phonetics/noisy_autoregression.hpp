// EM for an autoregression observed in noise, one frame a lane:
//     s[t] + a_1 s[t - 1] + ... + a_p s[t - p] = w[t],   y[t] = s[t] + v[t].
//
// This is a state-space model in companion form. In its steady state the Kalman smoother is the Wiener filter, so the
// E-step works on each frequency alone, and v may have any spectrum. The M-step is linear prediction.
#pragma once

#include "kernels/phonetics/resonances.hpp"
#include "kernels/simd/lanes.hpp"

namespace voxspan::kernels::phonetics::VOXSPAN_ISA {

class NoisyAutoregression {
public:
    explicit NoisyAutoregression(const Resonances::Model& model)
        : model_(model), observed(model.edge + 1), noise(model.edge + 1), speech_(model.edge + 1) {}

    /// Fits `observed`, given `noise`. It stops early where the noise is too weak to matter.
    void fit() {
        constexpr double kept_noise = 0.1;  // the start subtracts the noise, but must stay positive
        constexpr double settled = 0.01;    // the relative change of the innovation variance that ends it
        for (size_t k = 0; k <= model_.edge; ++k)
            speech_[k] = max(observed[k] - noise[k], kept_noise * min(observed[k], noise[k]));
        maximize();
        for (size_t iteration = 0; iteration < model_.max_iterations; ++iteration) {
            const Doubles before = variance_;
            expect();
            maximize();
            if (!any(abs(variance_ - before) > settled * before)) break;
        }
    }

    /// 1, a_1 ... a_p
    const Doubles* polynomial() const { return a_; }

private:
    static constexpr size_t lags = Resonances::max_order + 1;

    /// Bins k and edge - k have the same cosines at even lags and opposite ones at odd lags, so they share their sums.
    size_t pairs() const { return model_.edge / 2 + 1; }

    /// With the model's spectrum S = variance / |A|^2 and the gain H = S / (S + N): E|s|^2 = H^2 |y|^2 + H N.
    void expect() {
        Doubles series[lags];  // |A|^2 as a cosine series
        for (size_t lag = 0; lag < lags; ++lag) series[lag] = (lag ? 2 : 1) * dot(a_, a_ + lag, lags - lag);
        const auto filter = [&](size_t k, Doubles response) {
            const Doubles gain = variance_ / (variance_ + noise[k] * abs(response));
            speech_[k] = gain * (gain * observed[k] + noise[k]);
        };
        in_blocks<4>(pairs(), [&](auto count, size_t first) {
            Sums<Doubles, count> even, odd;
            unrolled<lags>([&](auto lag) {
                auto& sums = lag % 2 ? odd : even;
                for (size_t k = 0; k < count; ++k) sums[k] += model_.cosines[(first + k) * lags + lag] * series[lag];
            });
            unrolled<count>([&](size_t k) {
                filter(first + k, even[k] + odd[k]);
                filter(model_.edge - first - k, even[k] - odd[k]);
            });
        });
    }

    void maximize() {
        const size_t edge = model_.edge;
        speech_[0] /= 2;  // the trapezoid rule
        speech_[edge] /= 2;
        if (edge % 2 == 0) speech_[edge / 2] /= 2;  // it is its own partner
        Doubles r[lags];
        unrolled<2>([&](auto parity) {
            constexpr size_t count = (lags + 1 - parity) / 2;
            Sums<Doubles, count> sums;
            for (size_t k = 0; k < pairs(); ++k) {
                const Doubles folded = parity ? speech_[k] - speech_[edge - k] : speech_[k] + speech_[edge - k];
                for (size_t i = 0; i < count; ++i) sums[i] += model_.cosines[k * lags + 2 * i + parity] * folded;
            }
            for (size_t i = 0; i < count; ++i) r[2 * i + parity] = sums[i] / double(edge);
        });
        levinson(r);
    }

    /// The predictor of least variance for the autocorrelations r. A small ridge keeps its poles inside the circle.
    void levinson(const Doubles* r) {
        for (Doubles& coefficient : a_) coefficient = Doubles{};
        a_[0] += 1;
        variance_ = r[0] * (1 + 1e-9);
        for (size_t order = 1; order <= model_.order; ++order) {
            Doubles error{};
            for (size_t i = 0; i < order; ++i) error += a_[i] * r[order - i];
            const Doubles reflection = -error / variance_;
            for (size_t i = 0; 2 * i <= order; ++i) {
                const Doubles low = a_[i], high = a_[order - i];
                a_[i] = low + reflection * high;
                a_[order - i] = high + reflection * low;
            }
            variance_ *= 1 - reflection * reflection;
        }
    }

    Resonances::Model model_;

public:
    Buffer<Doubles> observed, noise;

private:
    Buffer<Doubles> speech_;
    Doubles a_[lags];
    Doubles variance_;
};

}  // namespace voxspan::kernels::phonetics::VOXSPAN_ISA
