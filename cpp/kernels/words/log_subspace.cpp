#include "kernels/words/log_subspace.hpp"

#include "kernels/linalg/gram.hpp"
#include "kernels/linalg/matrix_logarithm.hpp"
#include "kernels/signal/lane_frames.hpp"

namespace voxspan::kernels::words::VOXSPAN_ISA {
namespace {

constexpr size_t lanes = lane_count<Floats>;
constexpr size_t length = LogSubspace::frame_length;
constexpr size_t m = LogSubspace::dimension;

/// Added to the eigenvalues, as a share of their mean: it keeps them well above single precision's rounding error.
constexpr float ridge = 1e-5f;
/// The error that the eigensolver may leave in log G. A frame's own randomness is some ten times larger.
constexpr float accuracy = 1e-2f;

/// What MatrixLogarithm takes for scale F + ridge I, where F = (G + J G J) / 2 averages G with the Gram matrix of the
/// time-reversed frame.
auto folded(LaneMatrix<Floats> G, Floats scale) {
    return [=](size_t i, size_t j, float parity) {
        const Floats direct = G(i, j) + G(m - 1 - j, m - 1 - i);
        const Floats mirrored = G(m - 1 - j, i) + G(m - 1 - i, j);
        return (direct + parity * mirrored) * (scale / 2) + (i == j ? ridge : 0.0f);
    };
}

void spectra(const float* samples, const size_t* starts, size_t count, const float* synthesis, float* out,
             size_t stride) {
    Floats x[length], gram[m * m], sums[m];
    const LaneMatrix<Floats> G{gram, m};
    MatrixLogarithm<m> logarithm(ridge, accuracy);
    for (size_t first = 0; first < count; first += lanes) {
        const float* frames[lanes];
        for (size_t lane = 0; lane < lanes; ++lane) frames[lane] = samples + starts[min(first + lane, count - 1)];
        interleave(frames, length, x);
        toeplitz_gram(x, length, G);

        Floats mean_eigenvalue = broadcast<Floats>(1e-18f);
        for (size_t i = 0; i < m; ++i) mean_eigenvalue += G(i, i) * (1.0f / m);
        logarithm.sum_diagonals(folded(G, 1 / mean_eigenvalue), sums);

        const Floats power = mean_eigenvalue / float(length - m + 1);
        for (size_t b = 0; b < LogSubspace::bands; ++b) {
            Floats log_shape{};
            for (size_t k = 0; k < m; ++k) log_shape += synthesis[b * m + k] * sums[k];
            store(out + b * stride + first, power * exp(log_shape));
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::words::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
words::LogSubspace compiled<words::LogSubspace, this_instruction_set>() {
    using namespace words::VOXSPAN_ISA;
    return {spectra};
}

}  // namespace voxspan::kernels
