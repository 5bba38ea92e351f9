#pragma once

#include "kernels/simd/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

/// How many of the values come before values[k] in falling order; equal ones keep their order.
inline Mask<Doubles> rank_of(const Doubles* values, size_t k, size_t m) {
    Mask<Doubles> rank{};
    for (size_t j = 0; j < k; ++j) rank -= values[j] >= values[k];
    for (size_t j = k + 1; j < m; ++j) rank -= values[j] > values[k];
    return rank;
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
