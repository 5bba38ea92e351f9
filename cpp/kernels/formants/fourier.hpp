// Power spectra, one frame a lane.
#pragma once

#include "kernels/formants/complex.hpp"
#include "kernels/formants/resonances.hpp"
#include "kernels/gram.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

/// A real signal's even and odd samples are transformed together, as one complex signal of this length.
constexpr size_t packed_length = Resonances::transform_length / 2;

constexpr size_t bit_reversed(size_t index) {
    size_t reversed = 0;
    for (size_t bit = 1; bit < packed_length; bit *= 2) reversed = 2 * reversed + ((index & bit) != 0);
    return reversed;
}

/// The radix-2 transform, in place, of input in bit-reversed order.
inline void butterflies(Complex* z, const double* roots) {
    for (size_t half = 1; half < packed_length; half *= 2) {
        for (size_t k = 0; k < half; ++k) {
            const Complex root = Complex::of(roots + 2 * (k * packed_length / half));
            for (size_t i = k; i < packed_length; i += 2 * half) {
                const Complex even = z[i], odd = z[i + half] * root;
                z[i] = even + odd;
                z[i + half] = even - odd;
            }
        }
    }
}

/// With M = conj(Z[-k]): X[k] = (Z[k] + M) / 2 + root_k (Z[k] - M) / 2i.
inline Doubles unpacked_power(const Complex* z, size_t k, const double* roots) {
    const Complex direct = z[k % packed_length];
    const Complex mirrored = z[(packed_length - k) % packed_length].conjugate();
    const Complex difference = direct - mirrored;
    return (direct + mirrored + Complex::of(roots + 2 * k) * Complex{difference.im, -difference.re}).norm() / 4;
}

inline void power_spectra(const Frames<double>& frames, const double* window, const double* roots, double* spectra) {
    constexpr size_t lanes = lane_count<Doubles>;
    const Buffer<Doubles> x(frames.length);
    const Buffer<Complex> z(packed_length);
    const Buffer<size_t> places(packed_length);
    for (size_t i = 0; i < packed_length; ++i) places[i] = bit_reversed(i);

    for (size_t first = 0; first < frames.count; first += lanes) {
        gather_frames(frames, first, x.data());
        Doubles mean{};
        for (size_t i = 0; i < frames.length; ++i) mean += x[i];
        mean /= double(frames.length);
        const auto windowed = [&](size_t i) { return i < frames.length ? (x[i] - mean) * window[i] : Doubles{}; };
        for (size_t i = 0; i < packed_length; ++i) z[places[i]] = {windowed(2 * i), windowed(2 * i + 1)};
        butterflies(z.data(), roots);
        for (size_t k = 0; k < Resonances::bins; ++k) {
            scatter(unpacked_power(z.data(), k, roots), frames.count - first, spectra + first * Resonances::bins + k,
                    Resonances::bins);
        }
    }
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
