// Small dense algebra, written once for two kinds of matrix: Matrix, and the kernels' matrix with a problem a lane.
//
// The templates are static, so that no instruction set's copy can be linked into another's code.
#pragma once

#include <cstddef>
#include <type_traits>

namespace voxspan {

template <class M>
using EntryOf = std::decay_t<decltype(*M(0, 0).data())>;

template <class T>
static T square_root(T x) {
    if constexpr (std::is_same_v<T, double>) {
        return __builtin_sqrt(x);
    } else {
        for (std::size_t lane = 0; lane < sizeof x / sizeof x[0]; ++lane) x[lane] = __builtin_sqrt(x[lane]);
        return x;
    }
}

/// In every lane.
template <class T>
static bool is_zero(T x) {
    const T zero{};
    return __builtin_memcmp(&x, &zero, sizeof x) == 0;
}

template <class M>
static M transposed(const M& a) {
    M result(a.columns(), a.rows());
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < a.columns(); ++j) result(j, i) = a(i, j);
    }
    return result;
}

/// The part of `a` with this corner and shape.
template <class M>
static M block(const M& a, std::size_t top, std::size_t left, std::size_t rows, std::size_t columns) {
    M result(rows, columns);
    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < columns; ++j) result(i, j) = a(top + i, left + j);
    }
    return result;
}

template <class M>
static void set_block(M& a, std::size_t top, std::size_t left, const M& part) {
    for (std::size_t i = 0; i < part.rows(); ++i) {
        for (std::size_t j = 0; j < part.columns(); ++j) a(top + i, left + j) = part(i, j);
    }
}

/// a[0] b[0] + ... Separate running sums let the additions overlap.
template <class T>
static T sum_of_products(const T* a, const T* b, std::size_t count) {
    constexpr std::size_t ways = std::is_same_v<T, double> ? 8 : 2;
    const std::size_t whole = count - count % ways;
    T sums[ways] = {}, total{};
    for (std::size_t k = 0; k < whole; k += ways) {
        for (std::size_t s = 0; s < ways; ++s) sums[s] += a[k + s] * b[k + s];
    }
    for (std::size_t k = whole; k < count; ++k) total += a[k] * b[k];
    for (std::size_t s = 0; s < ways / 2; ++s) total += sums[s] + sums[s + ways / 2];
    return total;
}

/// A pivot below this is rounding.
template <class T>
static T least_pivot(T diagonal) {
    return 1e-13 * (diagonal > 0 ? diagonal : T{}) + 1e-300;
}

/// The lower triangular L with L L' = a, for a positive semi-definite `a`, of which it reads the lower triangle.
/// No pivot is less than least_pivot, so L always has an inverse.
template <class M>
static M cholesky(const M& a) {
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

/// a^-1 b, for a positive semi-definite `a`.
template <class M>
static M solve_positive(const M& a, const M& b) {
    const M L = cholesky(a);
    return solve_triangular<true>(L, solve_triangular(L, b));
}

/// The x that brings a x nearest to b.
template <class M>
static M least_squares(const M& a, const M& b) {
    const M at = transposed(a);
    return solve_positive(at * a, at * b);
}

}  // namespace voxspan
