#include "kernels/linalg/product.hpp"

#include "kernels/linalg/rows.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {
namespace {

// The sum goes in panels that stay in the cache. Columns past the last whole vector go through padded copies.
void add_product(double* out, const StridedMatrix& left, const double* right, size_t stride, size_t rows, size_t inner,
                 size_t columns) {
    constexpr size_t panel = 128;
    const size_t whole = columns / row_lanes, done = whole * row_lanes, rest = columns - done;
    Doubles rest_of_right[panel], rest_of_out[panel];
    const Rows padded_right{reinterpret_cast<double*>(rest_of_right), row_lanes};
    const Rows padded_out{reinterpret_cast<double*>(rest_of_out), row_lanes};
    for (size_t k = 0; k < inner; k += panel) {
        const size_t depth = min(panel, inner - k);
        const Rows factor = dense(right, stride).from(k);
        if (rest) {
            fill(rest_of_right, depth, Doubles{});
            copy_rows(padded_right, factor.from(0, done), depth, rest);
        }
        for (size_t i = 0; i < rows; i += panel) {
            const size_t height = min(panel, rows - i);
            const StridedMatrix part{left.entries + i * left.row_step + k * left.column_step, left.row_step,
                                     left.column_step};
            const Rows target = dense(out, columns).from(i);
            multiply_batch(target, part, factor, height, depth, whole, plus(target));
            if (!rest) continue;
            multiply_batch(padded_out, part, padded_right, height, depth, Fixed<1>{});
            for (size_t j = 0; j < rest; ++j) {
                for (size_t s = 0; s < height; ++s) target(s, done + j) += padded_out(s, j);
            }
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
DenseAlgebra compiled<DenseAlgebra, this_instruction_set>() {
    return {add_product};
}

}  // namespace voxspan::kernels
