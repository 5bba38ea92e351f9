// The diagonals of log F, for a symmetric matrix F of even order m that also equals its own reversal J F J.
//
// Every eigenvector of such a matrix is even or odd. The two kinds come from matrices of half the order, at a quarter
// of the work in all:
//     A(i, j) = F(i, j) + parity F(i, m - 1 - j).
#pragma once

#include "kernels/linalg/eigen.hpp"
#include "kernels/simd/elementary.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

template <size_t m>
class MatrixLogarithm {
public:
    /// @param least     eigenvalues below this count as this
    /// @param accuracy  the error that the eigensolver may leave in log F
    MatrixLogarithm(float least, float accuracy) : least_(least), eigen_(half, workspace_, accuracy) {}

    /// sums[k] = the sum of the k-th diagonal below the main one.
    /// @param folded  folded(i, j, parity) = A(i, j), for j <= i
    template <class Folded>
    void sum_diagonals(const Folded& folded, Floats (&sums)[m]) {
        const LaneMatrix<Floats> A{entries_, half};
        for (Floats& sum : sums) sum = Floats{};
        for (float parity = 1; parity >= -1; parity -= 2) {
            for (size_t i = 0; i < half; ++i) {
                for (size_t j = 0; j <= i; ++j) A(i, j) = folded(i, j, parity);
            }
            eigen_.solve(A);
            add_diagonals(parity, sums);
        }
    }

private:
    static constexpr size_t half = m / 2;

    /// log A = Z' diag(log d) Z. Unfolded, its entry (i, j) lies on the diagonals i - j and m - 1 - i - j of log F.
    void add_diagonals(float parity, Floats* sums) const {
        const LaneMatrix<Floats> Z = eigen_.vectors();
        Floats log_d[half];
        for (size_t k = 0; k < half; ++k) log_d[k] = log(max(eigen_.values()[k], broadcast<Floats>(least_)));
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

    float least_;
    Floats entries_[half * half];
    Floats workspace_[Eigensolver<Floats>::workspace_size(half)];
    Eigensolver<Floats> eigen_;
};

}  // namespace voxspan::kernels::VOXSPAN_ISA
