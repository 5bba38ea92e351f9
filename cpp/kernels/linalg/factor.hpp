// Triangular factors, for both kinds of matrix that blocks.hpp serves, and static for the same reason.
#pragma once

#include "kernels/linalg/blocks.hpp"

namespace voxspan {

/// A pivot below this is rounding.
template <class T>
static T least_pivot(T diagonal) {
    return 1e-13 * (diagonal > 0 ? diagonal : T{}) + 1e-300;
}

/// The lower triangular L with L L' = a, for a positive semi-definite `a`, of which it reads the lower triangle.
/// No pivot is less than least_pivot, so L always has an inverse, and shows by that pivot where `a` is singular.
template <class M>
static M floored_cholesky(const M& a) {
    using T = EntryOf<M>;
    const std::size_t n = a.rows();
    M L(n, n);
    for (std::size_t j = 0; j < n; ++j) {
        const T least = least_pivot<T>(a(j, j));
        const T pivot = a(j, j) - sum_of_products(&L(j, 0), &L(j, 0), j);
        L(j, j) = square_root<T>(pivot > least ? pivot : least);
        // Below a raised pivot there is only rounding.
        const T inverse = pivot > least ? 1 / L(j, j) : T{};
        for (std::size_t i = j + 1; i < n; ++i) L(i, j) = (a(i, j) - sum_of_products(&L(i, 0), &L(j, 0), j)) * inverse;
    }
    return L;
}

/// L^-1 b, or L'^-1 b, for a lower triangular L.
template <bool Transpose = false, class M>
static M solve_triangular(const M& L, M b) {
    using T = EntryOf<M>;
    const std::size_t n = L.rows(), columns = b.columns();
    for (std::size_t step = 0; step < n; ++step) {
        const std::size_t i = Transpose ? n - 1 - step : step;
        T* __restrict row = b.data() + i * columns;
        for (std::size_t k = Transpose ? i + 1 : 0; k < (Transpose ? n : i); ++k) {
            const T factor = Transpose ? L(k, i) : L(i, k);
            const T* __restrict known = b.data() + k * columns;
            for (std::size_t j = 0; j < columns; ++j) row[j] -= factor * known[j];
        }
        const T inverse = 1 / L(i, i);
        for (std::size_t j = 0; j < columns; ++j) row[j] *= inverse;
    }
    return b;
}

template <class M>
struct SingularPairs {
    M values;   ///< (1, n), falling
    M vectors;  ///< (n, n); column k goes with value k
};

}  // namespace voxspan
