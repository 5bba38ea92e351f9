// The signal subspace of whitened frames, one frame a lane.
//
// Dividing a spectrum by the noise's makes the noise white with unit power.
// A band's Gram matrix G is then the Toeplitz matrix of its autocorrelation. Noise alone has eigenvalues near 1, and
// the eigenvectors v with larger ones span the signal. What that subspace holds at each frequency is
//     height(w) = sum over eigenvalues d > 1 of log(d) |V(w)|^2 / m,
// where V is the Fourier transform of v. That is the transform of the diagonals' sums of log max(G, I).
#pragma once

#include "kernels/denoising/smoothing.hpp"
#include "kernels/linalg/matrix_logarithm.hpp"

namespace voxspan::kernels::denoising::VOXSPAN_ISA {

class SignalSubspace {
public:
    SignalSubspace(const Denoising::Transform& transform, size_t frames)
        : bins_(transform.bins),
          bands_((bins_ - 2) / width + 1),
          cosines_(transform.cosine_roots),
          autocorrelations_(bands_ * m, frames, gram_width),
          logarithm_(1, 1e-2f) {}

    void observe(size_t column, const Floats* whitened) {
        for (size_t band = 0; band < bands_; ++band) {
            const Floats* power = whitened + first_bin(band);
            Sums<Floats, m> r;
            for (size_t k = 0; k <= width; ++k) {
                const Floats weighted = power[k] * (k % width == 0 ? 0.5f / width : 1.0f / width);
                for (size_t lag = 0; lag < m; ++lag) r[lag] += weighted * cosine(k, lag);
            }
            for (size_t lag = 0; lag < m; ++lag) autocorrelations_.set(band * m + lag, column, r[lag]);
        }
    }

    /// @param height  (bins)
    void measure(size_t frame, Floats* height) {
        for (size_t band = bands_; band-- > 0;) {
            Floats r[m], sums[m];
            for (size_t lag = 0; lag < m; ++lag) r[lag] = autocorrelations_.average(band * m + lag, frame);
            const auto folded = [&](size_t i, size_t j, float parity) { return r[i - j] + parity * r[m - 1 - i - j]; };
            logarithm_.sum_diagonals(folded, sums);
            for (size_t lag = 0; lag < m; ++lag) sums[lag] *= (lag == 0 ? 1.0f : 2.0f) / m;
            for (size_t k = 0; k <= width; ++k) {
                Floats sum{};
                for (size_t lag = 0; lag < m; ++lag) sum += sums[lag] * cosine(k, lag);
                height[first_bin(band) + k] = sum;
            }
        }
    }

private:
    static constexpr size_t m = Denoising::dimension;
    static constexpr size_t width = Denoising::band_bins - 1;
    /// G averages the frames around its own.
    static constexpr float gram_width = 1.5f;

    /// The highest band ends with the spectrum, so it may overlap the one below.
    size_t first_bin(size_t band) const { return min(band * width, bins_ - 1 - width); }

    /// cos(pi k lag / width)
    float cosine(size_t k, size_t lag) const {
        constexpr size_t length = Denoising::cosine_length;
        return cosines_[2 * (k * lag * (length / (2 * width)) % length)];
    }

    size_t bins_, bands_;
    const float* cosines_;
    Timelines autocorrelations_;
    MatrixLogarithm<m> logarithm_;
};

}  // namespace voxspan::kernels::denoising::VOXSPAN_ISA
