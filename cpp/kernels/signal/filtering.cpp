#include "kernels/signal/filtering.hpp"

#include "kernels/simd/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {
namespace {

/// y[r + k * y_step] = h[r]'(x + k * x_step) over `width` entries. Each load serves a row or a column of the tile.
template <size_t Rows, size_t Columns>
void filter_tile(const double* const* h, size_t width, const double* x, size_t x_step, double* y, size_t y_step) {
    Sums<Doubles, Rows * Columns> sums;
    for (size_t i = 0; i < width; i += lane_count<Doubles>) {
        Doubles weights[Rows];
        for (size_t r = 0; r < Rows; ++r) weights[r] = load<Doubles>(h[r] + i);
        for (size_t k = 0; k < Columns; ++k) {
            const Doubles samples = load<Doubles>(x + k * x_step + i);
            for (size_t r = 0; r < Rows; ++r) sums[k * Rows + r] += weights[r] * samples;
        }
    }
    for (size_t k = 0; k < Columns; ++k) {
        for (size_t r = 0; r < Rows; ++r) y[r + k * y_step] = sum_lanes(sums[k * Rows + r]);
    }
}

/// Each output falls on a row. Outputs that lie a multiple of `up` apart share theirs, and neighbours share their
/// inputs once the later one's row is moved along. That only rotates its lanes, so no bit depends on the tiling.
void filter_on_rows(const PolyphaseFilter& filter, const double* input, size_t phase, size_t count, double* output) {
    constexpr size_t neighbours = PolyphaseFilter::neighbours;
    const size_t cycles = filter.up < 32 ? neighbours : 1, period = cycles * filter.up, x_step = cycles * filter.down;
    // An output's first input and its row are the quotient and the remainder of its time by `up`. Dividing for each
    // output would cost as much as a short filter.
    const size_t input_step = filter.down / filter.up, row_step = filter.down % filter.up;
    const size_t whole = count / period, rest = count % period;
    size_t first = phase / filter.up, row = phase % filter.up;
    in_blocks<neighbours>(min(count, period), [&](auto rows, size_t n) {
        const double* x = input + first;
        const double* h[rows];
        size_t widths[rows];
        for (size_t r = 0, start = first; r < rows; ++r) {
            h[r] = filter.coefficients + row * filter.stride - (first - start);
            widths[r] = filter.taps + first - start;
            const bool carry = row + row_step >= filter.up;
            first += input_step + carry;
            row += row_step - (carry ? filter.up : 0);
        }
        const size_t repeats = whole + (n + rows <= rest);
        in_blocks<3>(repeats, [&](auto columns, size_t k) {
            filter_tile<rows, columns>(h, widths[rows - 1], x + k * x_step, x_step, output + n + k * period, period);
        });
        for (size_t r = 0, last = n + repeats * period; r < rows && last + r < count; ++r) {
            filter_tile<1, 1>(h + r, widths[r], x + repeats * x_step, 0, output + last + r, 0);
        }
    });
}

/// Each output is interpolated between two rows, which outputs that lie `up` apart share.
void filter_between_rows(const PolyphaseFilter& filter, const double* input, size_t phase, size_t count,
                         double* output) {
    for (size_t n = 0; n < min(count, filter.up); ++n) {
        const size_t time = phase + n * filter.down, position = time % filter.up * filter.rows;
        const double* before = filter.coefficients + position / filter.up * filter.stride;
        const double* h[] = {before, before + filter.stride};
        const double share = double(position % filter.up) / double(filter.up);
        const double* x = input + time / filter.up;
        in_blocks<4>((count - n - 1) / filter.up + 1, [&](auto columns, size_t first) {
            double y[2 * columns];
            filter_tile<2, columns>(h, filter.taps, x + first * filter.down, filter.down, y, 2);
            for (size_t k = 0; k < columns; ++k) {
                output[n + (first + k) * filter.up] = y[2 * k] + share * (y[2 * k + 1] - y[2 * k]);
            }
        });
    }
}

void resample(const PolyphaseFilter& filter, const double* input, size_t phase, size_t count, double* output) {
    (filter.rows == filter.up ? filter_on_rows : filter_between_rows)(filter, input, phase, count, output);
}

/// One lag a lane. Entries of `a` that lie a vector apart meet the same vectors of b, one place further on.
void cross_correlate(const float* a, const float* b, size_t size, size_t lags, float* sums) {
    constexpr size_t lanes = lane_count<Floats>, vectors = Filtering::lag_block / max_lanes<float>;
    for (size_t lag = 0; lag < lags; lag += vectors * lanes) {
        Sums<Floats, vectors> near, far;
        for (size_t first = 0; first < size; first += 2 * lanes) {
            for (size_t i = first; i < first + lanes; ++i) {
                unrolled<vectors + 1>([&](auto k) {
                    const Floats met = load<Floats>(b + i + lag + k * lanes);
                    if constexpr (k < vectors) near[k] += a[i] * met;
                    if constexpr (k > 0) far[k - 1] += a[i + lanes] * met;
                });
            }
        }
        for (size_t k = 0; k < vectors; ++k) store(sums + lag + k * lanes, near[k] + far[k]);
    }
}

}  // namespace
}  // namespace voxspan::kernels::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
Filtering compiled<Filtering, this_instruction_set>() {
    return {resample, cross_correlate};
}

}  // namespace voxspan::kernels
