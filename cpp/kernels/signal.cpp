#include "kernels/signal.hpp"

#include "kernels/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {
namespace {

/// Where an output's inputs start, and its row of the filter or the one just before.
struct Place {
    size_t input;
    const double* h;
    double beyond;  ///< the share of the way to the next row

    Place(const PolyphaseFilter& filter, size_t time) : input(time / filter.up) {
        const size_t position = time % filter.up * filter.rows;
        h = filter.coefficients + position / filter.up * filter.stride;
        beyond = double(position % filter.up) / double(filter.up);
    }
};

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
    const auto filter_neighbours = [&](auto rows, size_t n, size_t repeats) {
        const size_t start = (phase + n * filter.down) / filter.up;
        const double* h[rows];
        size_t shift = 0;
        for (size_t r = 0; r < rows; ++r) {
            const Place place(filter, phase + (n + r) * filter.down);
            shift = place.input - start;
            h[r] = place.h - shift;
        }
        in_blocks<3>(repeats, [&](auto columns, size_t k) {
            filter_tile<rows, columns>(h, filter.taps + shift, input + start + k * x_step, x_step,
                                       output + n + k * period, period);
        });
    };
    in_blocks<neighbours>(min(count, period), [&](auto rows, size_t n) {
        const size_t repeats = (count - n - rows) / period + 1;
        filter_neighbours(rows, n, repeats);
        for (size_t last = n + repeats * period; last < count; ++last) filter_neighbours(Fixed<1>{}, last, 1);
    });
}

void filter_between_rows(const PolyphaseFilter& filter, const double* input, size_t phase, size_t count,
                         double* output) {
    for (size_t n = 0; n < count; ++n) {
        const Place place(filter, phase + n * filter.down);
        const double* h[] = {place.h, place.h + filter.stride};
        double y[2];
        filter_tile<2, 1>(h, filter.taps, input + place.input, 0, y, 0);
        output[n] = y[0] + place.beyond * (y[1] - y[0]);
    }
}

void resample(const PolyphaseFilter& filter, const double* input, size_t phase, size_t count, double* output) {
    (filter.rows == filter.up ? filter_on_rows : filter_between_rows)(filter, input, phase, count, output);
}

}  // namespace
}  // namespace voxspan::kernels::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
Filtering compiled<Filtering, VOXSPAN_ISA::this_instruction_set>() {
    return {VOXSPAN_ISA::resample};
}

}  // namespace voxspan::kernels
