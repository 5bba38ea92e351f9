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

}  // namespace voxspan
