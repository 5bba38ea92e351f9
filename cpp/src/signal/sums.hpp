#pragma once

#include <cstddef>

#include "voxspan/span.hpp"

namespace voxspan {

/// term(0) + ... + term(count - 1), in four running sums so that the compiler may use vector instructions.
template <class Term>
double sum_of(std::size_t count, const Term& term) {
    double sums[4] = {};
    const std::size_t whole = count - count % 4;
    for (std::size_t i = 0; i < whole; i += 4) {
        for (std::size_t k = 0; k < 4; ++k) sums[k] += term(i + k);
    }
    for (std::size_t i = whole; i < count; ++i) sums[0] += term(i);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

inline double dot(Span<const double> a, Span<const double> b) {
    return sum_of(a.size(), [&](std::size_t i) { return a[i] * b[i]; });
}

}  // namespace voxspan
