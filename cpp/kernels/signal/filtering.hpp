#pragma once

#include "kernels/simd/table.hpp"

namespace voxspan::kernels {

/// A filter sampled at `rows` + 1 evenly spaced delays, from 0 to one whole input sample.
///
/// Output n lies (phase + n * down) / up samples into the input. When rows < up, that can fall between two rows.
struct PolyphaseFilter {
    /// This many outputs in a row are filtered together, each with its row moved along to the inputs of the first.
    static constexpr std::size_t neighbours = 3;

    const double* coefficients;  ///< (rows + 1, taps); zeros lie around each row, for that move and one vector more
    std::size_t rows;
    std::size_t stride;  ///< from a row to the next
    std::size_t taps;    ///< a multiple of max_lanes<double>
    std::size_t up;
    std::size_t down;
};

struct Filtering {
    static constexpr std::size_t lag_block = 6 * max_lanes<float>;

    /// Finite numbers must follow the last output's inputs, for max_lanes<double> more.
    void (*resample)(const PolyphaseFilter& filter, const double* input, std::size_t phase, std::size_t count,
                     double* output);
    /// sums[lag] = a[0] b[lag] + ... + a[size - 1] b[size - 1 + lag], for each lag below `lags`.
    /// `size` is a multiple of 2 max_lanes<float>, and `lags` of lag_block.
    void (*correlate)(const float* a, const float* b, std::size_t size, std::size_t lags, float* sums);
};

}  // namespace voxspan::kernels
