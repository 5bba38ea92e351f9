// Factorisations of one matrix a lane, with the names that Matrix has for those of LAPACK.
#pragma once

#include "kernels/linalg/eigen.hpp"
#include "kernels/linalg/factor.hpp"
#include "kernels/linalg/lane_algebra.hpp"
#include "kernels/linalg/rank.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

/// A lane cannot fail alone, so one whose matrix is singular goes on with a least pivot that is only rounding.
struct LaneCholesky {
    Matrices L;

    const Matrices& root() const { return L; }

    Doubles least_pivot() const {
        Doubles least = L(0, 0);
        for (size_t i = 1; i < L.rows(); ++i) least = min(L(i, i), least);
        return least * least;
    }
};

inline LaneCholesky cholesky(const Matrices& a) { return {floored_cholesky(a)}; }

/// The x that brings a x nearest to b, from the normal equations.
inline Matrices least_squares(const Matrices& a, const Matrices& b) {
    const Matrices at = transposed(a), L = floored_cholesky(at * a);
    return solve_triangular<true>(L, solve_triangular(L, at * b));
}

/// From the eigenpairs of Z Z'.
inline SingularPairs<Matrices> left_singular_pairs(const Matrices& Z) {
    const size_t n = Z.rows();
    const Matrices gram = Z * transposed(Z);
    const Buffer<Doubles> workspace(Eigensolver<Doubles>::workspace_size(n));
    Eigensolver<Doubles> eigen(n, workspace.data());
    eigen.solve({gram.data(), n});
    SingularPairs<Matrices> pairs{Matrices(1, n), Matrices(n, n)};
    for (size_t k = 0; k < n; ++k) {
        const Mask<Doubles> rank = rank_of(eigen.values(), k, n);
        const Doubles value = sqrt(max(eigen.values()[k], Doubles{}));
        for (size_t lane = 0; lane < lane_count<Doubles>; ++lane) {
            pairs.values(0, rank[lane])[lane] = value[lane];
            for (size_t i = 0; i < n; ++i) pairs.vectors(i, rank[lane])[lane] = eigen.vectors()(k, i)[lane];
        }
    }
    return pairs;
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
