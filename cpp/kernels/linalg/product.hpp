#pragma once

#include "kernels/simd/table.hpp"

namespace voxspan::kernels {

/// A matrix whose entry (i, j) is entries[i * row_step + j * column_step].
struct StridedMatrix {
    const double* entries;
    std::size_t row_step, column_step;
};

struct DenseAlgebra {
    /// out (rows, columns) += left (rows, inner) right (inner, columns). The rows of `right` lie `stride` apart.
    void (*add_product)(double* out, const StridedMatrix& left, const double* right, std::size_t stride,
                        std::size_t rows, std::size_t inner, std::size_t columns);
};

}  // namespace voxspan::kernels
