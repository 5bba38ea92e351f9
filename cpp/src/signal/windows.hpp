#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "signal/sums.hpp"

namespace voxspan {

/// The symmetric Hamming window, of at least two samples.
inline std::vector<double> hamming(std::size_t length) {
    std::vector<double> window(length);
    for (std::size_t i = 0; i < length; ++i)
        window[i] = 0.54 - 0.46 * std::cos(2 * pi * double(i) / double(length - 1));
    return window;
}

/// What a Fourier transform of this length multiplies by: exp(-2 pi i k / length) for each k, as (real, imaginary).
template <class T>
std::vector<T> unit_roots(std::size_t length) {
    std::vector<T> roots(2 * length);
    for (std::size_t k = 0; k < length; ++k) {
        const double angle = -2 * pi * double(k) / double(length);
        roots[2 * k] = T(std::cos(angle));
        roots[2 * k + 1] = T(std::sin(angle));
    }
    return roots;
}

}  // namespace voxspan
