#include "kernels/signal.hpp"

#include "kernels/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {
namespace {

/// h'x, for a length that is a multiple of max_lanes.
double inner_product(const double* h, const double* x, size_t taps) {
    constexpr size_t lanes = lane_count<Doubles>;
    constexpr size_t vectors = max_lanes<double> / lanes;
    Doubles sums[vectors] = {};
    for (size_t i = 0; i < taps; i += max_lanes<double>) {
        for (size_t k = 0; k < vectors; ++k) {
            sums[k] += load<Doubles>(h + i + k * lanes) * load<Doubles>(x + i + k * lanes);
        }
    }
    for (size_t k = 1; k < vectors; ++k) sums[0] += sums[k];
    return sum_lanes(sums[0]);
}

void resample(const PolyphaseFilter& filter, const double* input, size_t phase, size_t count, double* output) {
    const auto [coefficients, rows, taps, up, down] = filter;
    const size_t whole_step = down / up;
    const size_t phase_step = down % up;
    const double rows_per_phase = double(rows) / double(up);
    for (size_t n = 0; n < count; ++n) {
        if (rows == up) {
            output[n] = inner_product(coefficients + phase * taps, input, taps);
        } else {
            const double position = double(phase) * rows_per_phase;
            const size_t row = size_t(position);
            const double before = inner_product(coefficients + row * taps, input, taps);
            const double after = inner_product(coefficients + (row + 1) * taps, input, taps);
            output[n] = before + (position - double(row)) * (after - before);
        }
        phase += phase_step;
        input += whole_step + (phase >= up);
        phase -= phase >= up ? up : 0;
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
