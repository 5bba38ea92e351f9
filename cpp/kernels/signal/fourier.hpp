// The discrete Fourier transform of real signals, one signal a lane.
#pragma once

#include "kernels/simd/complex.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

/// A signal's even and odd samples are transformed together, as one complex signal of half the length.
template <class Lanes, class Memory = Buffer<ComplexOf<Lanes>>>
class Fourier {
public:
    using Number = ComplexOf<Lanes>;

    /// @param length  even, with no prime factor above 5
    /// @param roots   exp(-2 pi i k / length) for k < length, as (real, imaginary)
    Fourier(size_t length, const Scalar<Lanes>* roots)
        : half_(length / 2), roots_(roots), memory_(length), z_(memory_.data()), spare_(z_ + half_) {}

    /// Transforms sample(0) ... sample(length - 1). `bin` then gives the result.
    template <class Sample>
    void forward(const Sample& sample) {
        for (size_t i = 0; i < half_; ++i) z_[i] = {sample(2 * i), sample(2 * i + 1)};
        transform();
    }

    /// X[k], for k up to length / 2. With M = conj(Z[-k]): X[k] = (Z[k] + M) / 2 + root_k (Z[k] - M) / 2i.
    Number bin(size_t k) const {
        const Number direct = z_[k == half_ ? 0 : k], mirrored = z_[k == 0 ? 0 : half_ - k].conjugate();
        return (direct + mirrored + root(k) * (direct - mirrored).over_i()) * broadcast<Lanes>(0.5);
    }

    /// Finds the signal that has the bins X[0 ... length / 2]. `sample` then gives it, times the length.
    /// It solves the formula of `bin` for conj(Z), whose forward transform is the conjugate of the inverse one.
    void inverse(const Number* X) {
        for (size_t k = 0; k < half_; ++k) {
            const Number direct = X[k].conjugate(), mirrored = X[half_ - k];
            z_[k] = direct + mirrored + root(k) * (direct - mirrored).over_i();
        }
        transform();
    }

    Lanes sample(size_t i) const { return i % 2 == 0 ? z_[i / 2].re : -z_[i / 2].im; }

private:
    Number root(size_t k) const { return Number::of(roots_ + 2 * k); }

    void transform() {
        size_t stride = 1;
        const auto take_out = [&](auto radix) {
            for (; half_ / stride % radix == 0; stride *= radix) split<radix>(stride);
        };
        take_out(Fixed<4>{});
        take_out(Fixed<2>{});
        take_out(Fixed<3>{});
        take_out(Fixed<5>{});
    }

    /// One step of Stockham's method: each of `stride` interleaved transforms becomes `Radix` shorter ones.
    template <size_t Radix>
    void split(size_t stride) {
        const size_t part = half_ / Radix;
        Number* const in = z_;
        Number* __restrict const out = spare_;
        for (size_t first = 0; first < part; first += stride) {
            Number twiddles[Radix];
            for (size_t j = 1; j < Radix; ++j) twiddles[j] = root(2 * j * first);
            for (size_t q = 0; q < stride; ++q) {
                Number a[Radix];
                for (size_t j = 0; j < Radix; ++j) a[j] = in[first + q + j * part];
                butterfly(a);
                out[Radix * first + q] = a[0];
                for (size_t j = 1; j < Radix; ++j)
                    out[Radix * first + q + j * stride] = first == 0 ? a[j] : a[j] * twiddles[j];
            }
        }
        z_ = out;
        spare_ = in;
    }

    // The short transforms, in place. Terms j and radix - j share a cosine, and have opposite sines.

    static void plus_minus(Number x, Number y, Number& sum, Number& difference) {
        sum = x + y;
        difference = x - y;
    }
    static Number times(Number z, double x) { return z * broadcast<Lanes>(Scalar<Lanes>(x)); }

    static void butterfly(Number (&a)[2]) { plus_minus(a[0], a[1], a[0], a[1]); }

    static void butterfly(Number (&a)[3]) {
        constexpr double sin_120 = 0.8660254037844386;
        const Number even = a[1] + a[2], odd = (a[1] - a[2]).over_i();
        plus_minus(a[0] - times(even, 0.5), times(odd, sin_120), a[1], a[2]);
        a[0] = a[0] + even;
    }

    static void butterfly(Number (&a)[4]) {
        const Number even = a[1] + a[3], odd = (a[1] - a[3]).over_i();
        plus_minus(a[0] - a[2], odd, a[1], a[3]);
        plus_minus(a[0] + a[2], even, a[0], a[2]);
    }

    static void butterfly(Number (&a)[5]) {
        constexpr double cos_72 = 0.30901699437494745, cos_144 = -0.8090169943749475;
        constexpr double sin_72 = 0.9510565162951535, sin_144 = 0.5877852522924731;
        const Number even_1 = a[1] + a[4], odd_1 = (a[1] - a[4]).over_i();
        const Number even_2 = a[2] + a[3], odd_2 = (a[2] - a[3]).over_i();
        plus_minus(a[0] + times(even_1, cos_72) + times(even_2, cos_144), times(odd_1, sin_72) + times(odd_2, sin_144),
                   a[1], a[4]);
        plus_minus(a[0] + times(even_1, cos_144) + times(even_2, cos_72), times(odd_1, sin_144) - times(odd_2, sin_72),
                   a[2], a[3]);
        a[0] = a[0] + even_1 + even_2;
    }

    size_t half_;
    const Scalar<Lanes>* roots_;
    Memory memory_;
    Number* z_;
    Number* spare_;
};

}  // namespace voxspan::kernels::VOXSPAN_ISA
