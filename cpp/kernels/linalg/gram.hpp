// The Gram matrix G = X'X of each frame's Toeplitz matrix, one frame a lane.
#pragma once

#include "kernels/simd/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

/// sums[k] = a'(b - k), for `Count` lags at once: each a[i] is loaded once, and the sums overlap in the pipeline.
template <size_t Count, class Lanes>
void correlate(const Lanes* a, const Lanes* b, size_t size, Lanes* sums, size_t stride) {
    Sums<Lanes, Count> partial;
    for (size_t i = 0; i < size; ++i) {
        for (size_t k = 0; k < Count; ++k) partial[k] += a[i] * (b + i)[-std::ptrdiff_t(k)];
    }
    for (size_t k = 0; k < Count; ++k) sums[k * stride] = partial[k];
}

/// The lower triangle of G, for X(i, j) = x[i + m - 1 - j] with n rows.
///
/// G(j, 0) is a correlation at lag j. Column j + 1 of X is column j moved down by one row, so along a diagonal
///     G(i + 1, j + 1) = G(i, j) + x[m - 2 - i] x[m - 2 - j] - x[K - 1 - i] x[K - 1 - j].
template <class Lanes>
void toeplitz_gram(const Lanes* x, size_t length, LaneMatrix<Lanes> G) {
    const size_t m = G.order;
    const size_t n = length - m + 1;
    const Lanes* first_column = x + m - 1;
    in_blocks<10>(m,
                  [&](auto lags, size_t lag) { correlate<lags>(first_column, first_column - lag, n, G.row(lag), m); });

    for (size_t i = 0; i + 1 < m; ++i) {
        const Lanes gained = x[m - 2 - i];
        const Lanes lost = x[length - 1 - i];
        for (size_t j = 0; j <= i; ++j) G(i + 1, j + 1) = G(i, j) + gained * x[m - 2 - j] - lost * x[length - 1 - j];
    }
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
