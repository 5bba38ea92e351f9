// Sums of products, cut into tiles that fit the vector registers. Every matrix product goes through these.
#pragma once

#include "kernels/simd/lanes.hpp"

#define VOXSPAN_INLINE __attribute__((always_inline))
#define VOXSPAN_UNROLL _Pragma("GCC unroll 16")

namespace voxspan::kernels::VOXSPAN_ISA {

#if VOXSPAN_VECTOR_BYTES == 64 || defined(__aarch64__)
constexpr size_t vector_registers = 32;
#else
constexpr size_t vector_registers = 16;
#endif

/// Covers [first, end) with calls of visit(Fixed<size>, start): pieces of `Largest`, then ever smaller ones.
/// Unlike in_blocks, it is always inlined, which keeps a tile's operands in registers.
template <size_t Largest, class Visit>
VOXSPAN_INLINE inline void for_pieces(size_t first, size_t end, const Visit& visit) {
    const size_t whole = first + (end - first) / Largest * Largest;
    for (size_t start = first; start < whole; start += Largest) visit(Fixed<Largest>{}, start);
    if constexpr (Largest > 1) for_pieces<(Largest + 1) / 2>(whole, end, visit);
}

/// finish(i, j, start(i, j) + sum over k < inner of left(i, k) right(k, j)), for i < Rows and j < Columns.
/// `Lower` leaves out j > i.
template <size_t Rows, size_t Columns, bool Lower = false, class Start, class Left, class Right, class Finish>
VOXSPAN_INLINE inline void tile(size_t inner, const Start& start, const Left& left, const Right& right,
                                const Finish& finish) {
    using Lanes = decltype(left(0, 0) * right(0, 0));
    Lanes sums[Rows][Columns];
    VOXSPAN_UNROLL for (size_t i = 0; i < Rows; ++i) {
        VOXSPAN_UNROLL for (size_t j = 0; j < Columns; ++j) sums[i][j] = Lower && j > i ? Lanes{} : start(i, j);
    }
    _Pragma("GCC unroll 2") for (size_t k = 0; k < inner; ++k) {
        VOXSPAN_UNROLL for (size_t i = 0; i < Rows; ++i) {
            const auto factor = left(i, k);
            VOXSPAN_UNROLL for (size_t j = 0; j < Columns; ++j) {
                if (!Lower || j <= i) sums[i][j] += factor * right(k, j);
            }
        }
    }
    VOXSPAN_UNROLL for (size_t i = 0; i < Rows; ++i) {
        VOXSPAN_UNROLL for (size_t j = 0; j < Columns; ++j) {
            if (!Lower || j <= i) finish(i, j, sums[i][j]);
        }
    }
}

template <class T>
void fill(T* entries, size_t count, T value) {
    for (size_t i = 0; i < count; ++i) entries[i] = value;
}

template <class T>
void copy(T* __restrict destination, const T* __restrict source, size_t count) {
    for (size_t i = 0; i < count; ++i) destination[i] = source[i];
}

template <class T>
void swap(T& a, T& b) {
    const T held = a;
    a = b;
    b = held;
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
