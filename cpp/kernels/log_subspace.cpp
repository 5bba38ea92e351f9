#include "kernels/log_subspace.hpp"

#include "kernels/eigen.hpp"
#include "kernels/elementary.hpp"
#include "kernels/gram.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {
namespace {

constexpr size_t lanes = lane_count<Floats>;
constexpr size_t length = LogSubspace::frame_length;
constexpr size_t m = LogSubspace::dimension;
constexpr size_t half = m / 2;

/// Added to the eigenvalues, as a share of their mean: it keeps them well above single precision's rounding error.
constexpr float ridge = 1e-5f;
/// The error that the eigensolver may leave in log G. A frame's own randomness is some ten times larger.
constexpr float accuracy = 1e-2f;

// Averaging G with the Gram matrix of the time-reversed frame, J G J, makes every eigenvector even or odd. The two
// kinds come from matrices of half the order, at a quarter of the work in all:
//     A(i, j) = F(i, j) + parity F(i, m - 1 - j),   F = (G + J G J) / 2.
void fold(LaneMatrix<Floats> G, float parity, Floats scale, LaneMatrix<Floats> A) {
    for (size_t i = 0; i < half; ++i) {
        for (size_t j = 0; j <= i; ++j) {
            const Floats direct = G(i, j) + G(m - 1 - j, m - 1 - i);
            const Floats mirrored = G(m - 1 - j, i) + G(m - 1 - i, j);
            A(i, j) = (direct + parity * mirrored) * (scale / 2);
        }
        A(i, i) += ridge;
    }
}

// log A = Z' diag(log d) Z. Unfolded, its entry (i, j) lies on the diagonals i - j and m - 1 - i - j of log F.
void add_diagonals_of_log(const Eigensolver<Floats>& eigen, float parity, Floats* sums) {
    const LaneMatrix<Floats> Z = eigen.vectors();
    Floats log_d[half];
    for (size_t k = 0; k < half; ++k) log_d[k] = log(max(eigen.values()[k], broadcast<Floats>(ridge)));
    for (size_t i = 0; i < half; ++i) {
        Floats weighted[half];
        for (size_t k = 0; k < half; ++k) weighted[k] = log_d[k] * Z.entries[k * half + i];
        for (size_t j = 0; j <= i; ++j) {
            Floats entry{};
            for (size_t k = 0; k < half; ++k) entry += weighted[k] * Z.entries[k * half + j];
            sums[i - j] += entry;
            sums[m - 1 - i - j] += (i == j ? parity / 2 : parity) * entry;
        }
    }
}

void spectra(const float* samples, const size_t* starts, size_t count, const float* synthesis, float* out,
             size_t stride) {
    Floats x[length], gram[m * m], folded[half * half];
    const LaneMatrix<Floats> G{gram, m}, A{folded, half};
    Floats workspace[Eigensolver<Floats>::workspace_size(half)];
    Eigensolver<Floats> eigen(half, workspace, accuracy);
    for (size_t first = 0; first < count; first += lanes) {
        const float* frames[lanes];
        for (size_t lane = 0; lane < lanes; ++lane) frames[lane] = samples + starts[min(first + lane, count - 1)];
        interleave(frames, length, x);
        toeplitz_gram(x, length, G);

        Floats mean_eigenvalue = broadcast<Floats>(1e-18f);
        for (size_t i = 0; i < m; ++i) mean_eigenvalue += G(i, i) * (1.0f / m);
        Floats sums[m] = {};
        for (float parity = 1; parity >= -1; parity -= 2) {
            fold(G, parity, 1 / mean_eigenvalue, A);
            eigen.solve(A);
            add_diagonals_of_log(eigen, parity, sums);
        }

        const Floats power = mean_eigenvalue / float(length - m + 1);
        for (size_t b = 0; b < LogSubspace::bands; ++b) {
            Floats log_shape{};
            for (size_t k = 0; k < m; ++k) log_shape += synthesis[b * m + k] * sums[k];
            store(out + b * stride + first, power * exp(log_shape));
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
LogSubspace compiled<LogSubspace, VOXSPAN_ISA::this_instruction_set>() {
    return {VOXSPAN_ISA::spectra};
}

}  // namespace voxspan::kernels
