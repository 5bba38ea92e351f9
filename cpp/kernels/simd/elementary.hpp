// Functions of lanes that work on their exponent bits. The logarithm and the exponential are good to about 2e-6.
#pragma once

#include "kernels/simd/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

constexpr float ln_2 = 0.69314718f;

/// A power of two within a factor of 2 of 1 / sqrt(x), and exactly 1 for x = 1. x must be positive and normal.
template <class Lanes>
Lanes power_of_two_near_inverse_root(Lanes x) {
    using Traits = LaneTraits<Lanes>;
    const auto half_exponent = reinterpret_cast<typename Traits::Bits>(x) >> (Traits::mantissa_bits + 1);
    return reinterpret_cast<Lanes>((Traits::exponent_bias * 3 / 2 - half_exponent) << Traits::mantissa_bits);
}

/// For x = 2^n m with m near 1: log x = n log 2 + 2 atanh((m - 1) / (m + 1)). x must be positive and normal.
inline Floats log(Floats x) {
    constexpr int mantissa_bits = LaneTraits<Floats>::mantissa_bits;
    constexpr int bits_of_root_half = 0x3f3504f3;
    const auto bits = reinterpret_cast<Mask<Floats>>(x);
    const auto n = (bits - bits_of_root_half) >> mantissa_bits;
    const auto m = reinterpret_cast<Floats>(bits - n * (1 << mantissa_bits));
    const Floats z = (m - 1) / (m + 1);
    return __builtin_convertvector(n, Floats) * ln_2 + z * (2 + z * z * (2.0f / 3 + z * z * (2.0f / 5)));
}

/// For x = n log 2 + r with the least |r|: exp x = 2^n exp r. |x| must be below 87.
inline Floats exp(Floats x) {
    constexpr int bias = LaneTraits<Floats>::exponent_bias;
    const auto biased = __builtin_convertvector(x * (1 / ln_2) + (bias + 0.5f), Mask<Floats>);
    const Floats r = x - __builtin_convertvector(biased - bias, Floats) * ln_2;
    const Floats series = 1 + r * (1 + r * (1.0f / 2 + r * (1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120)))));
    return series * reinterpret_cast<Floats>(biased << LaneTraits<Floats>::mantissa_bits);
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
