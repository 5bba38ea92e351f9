#include "kernels/signal.hpp"

#include "kernels/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {
namespace {

/// y[k * y_step] = h'(x + k * x_step) for `Count` outputs, which share each load of h.
template <size_t Count>
void filter_at(const double* h, size_t taps, const double* x, size_t x_step, double* y, size_t y_step) {
    Sums<Doubles, Count> sums;
    for (size_t i = 0; i < taps; i += lane_count<Doubles>) {
        const Doubles weights = load<Doubles>(h + i);
        for (size_t k = 0; k < Count; ++k) sums[k] += weights * load<Doubles>(x + k * x_step + i);
    }
    for (size_t k = 0; k < Count; ++k) y[k * y_step] = sum_lanes(sums[k]);
}

// Outputs that lie `up` apart have the same phase, and their inputs lie `down` apart.
void resample(const PolyphaseFilter& filter, const double* input, size_t phase, size_t count, double* output) {
    const size_t taps = filter.taps, up = filter.up, down = filter.down;
    for (size_t n = 0; n < min(count, up); ++n) {
        const size_t time = phase + n * down;
        const double* x = input + time / up;
        const size_t position = time % up * filter.rows;
        const double* h = filter.coefficients + position / up * taps;
        if (position % up == 0) {
            in_blocks<8>((count - n + up - 1) / up, [&](auto outputs, size_t k) {
                filter_at<outputs>(h, taps, x + k * down, down, output + n + k * up, up);
            });
            continue;
        }
        for (size_t k = n; k < count; k += up, x += down) {
            double rows[2];
            filter_at<2>(x, taps, h, taps, rows, 1);
            output[k] = rows[0] + double(position % up) / double(up) * (rows[1] - rows[0]);
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
Filtering compiled<Filtering, VOXSPAN_ISA::this_instruction_set>() {
    return {VOXSPAN_ISA::resample};
}

}  // namespace voxspan::kernels
