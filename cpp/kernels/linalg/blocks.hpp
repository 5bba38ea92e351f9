// Entries and parts of a matrix, written once for two kinds: Matrix, and the kernels' matrix with a problem a lane.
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

}  // namespace voxspan
