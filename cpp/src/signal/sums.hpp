#pragma once

#include <cstddef>

#include "voxspan/span.hpp"

namespace voxspan {

constexpr double pi = 3.14159265358979323846;

inline float square(float x) { return x * x; }

/// term(0) + ... + term(count - 1), in several running sums so that the compiler may use vector instructions.
template <class Term>
inline auto sum_of(std::size_t count, const Term& term) {
    using Number = decltype(term(0));
    constexpr std::size_t ways = 32 / sizeof(Number);
    Number sums[ways] = {};
    const std::size_t whole = count - count % ways;
    for (std::size_t i = 0; i < whole; i += ways) {
        for (std::size_t k = 0; k < ways; ++k) sums[k] += term(i + k);
    }
    Number total = 0;
    for (std::size_t k = 0; k < ways / 2; ++k) total += sums[k] + sums[k + ways / 2];
    for (std::size_t i = whole; i < count; ++i) total += term(i);
    return total;
}

inline double dot(Span<const double> a, Span<const double> b) {
    return sum_of(a.size(), [&](std::size_t i) { return a[i] * b[i]; });
}

}  // namespace voxspan
