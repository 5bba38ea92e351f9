// Stochastic subspace identification: algorithm 3 (sto_pos) of Van Overschee and De Moor, "Subspace Identification for
// Linear Systems" (1996). It serves Matrix and the lanes' Matrices, each with its own factorisations.
//
// Y is the block Hankel matrix of i past and i future outputs. Y = L Q' with orthonormal Q, so each row of Y, and
// each projection, is held as its coordinates in Q: a row of L, which is the Cholesky factor of Y Y'.
#pragma once

#include "kernels/linalg/factor.hpp"
#include "voxspan/weighting.hpp"

namespace voxspan::kernels::statespace {

template <class M>
struct Realization {
    M system;  ///< [A; C]
    M noise;   ///< [Q S; S' R]
};

template <class M>
class Projection {
public:
    /// @param gram     Y Y', divided by the columns of Y, for outputs of mean square one
    /// @param outputs  m, the rows of one block
    Projection(M gram, std::size_t outputs, Weighting weighting) : m_(outputs), half_(gram.rows() / 2) {
        factor(gram);
        O_ = block(L_, half_, 0, half_, half_);
        if (weighting == Weighting::canonical) {
            const M root = cholesky(block(gram, half_, half_, half_, half_)).root();
            pairs_ = left_singular_pairs(solve_triangular(root, O_));
            pairs_.vectors = root * pairs_.vectors;
        } else {
            pairs_ = left_singular_pairs(weighting == Weighting::principal ? block(gram, half_, 0, half_, half_) : O_);
        }
    }

    const M& singular_values() const { return pairs_.values; }

    /// X_i = G^+ O_i and X_(i+1) = G_(i-1)^+ O_(i-1) are states a step apart, and [X_(i+1); Y_i] = [A; C] X_i + noise.
    /// The covariance of that noise is a Gram matrix, which is what makes the result positive real.
    Realization<M> realize(std::size_t order) const {
        const std::size_t width = half_ + m_;
        const M G = observability(order);
        M now(order, width), next(order + m_, width);
        set_block(now, 0, 0, least_squares(G, O_));
        set_block(next, 0, 0, least_squares(block(G, 0, 0, half_ - m_, order), block(L_, width, 0, half_ - m_, width)));
        set_block(next, order, 0, block(L_, half_, 0, m_, width));
        const M system = transposed(least_squares(transposed(now), transposed(next)));
        const M residual = next - system * now;
        return {system, residual * transposed(residual)};
    }

private:
    /// Data without noise have a singular Y Y', and would leave the states beyond their own order to rounding.
    /// Those get white noise 100 dB down.
    void factor(M& gram) {
        using T = EntryOf<M>;
        auto found = cholesky(gram);
        const T noise = found.least_pivot() < 1e-11 ? T{} + 1e-10 : T{};
        if (!is_zero(noise)) {
            for (std::size_t i = 0; i < gram.rows(); ++i) gram(i, i) += noise;
            found = cholesky(gram);
        }
        L_ = found.root();
    }

    /// G = W^-1 U S^(1/2), with each column signed so that its first entry is not negative.
    M observability(std::size_t order) const {
        using T = EntryOf<M>;
        M G = block(pairs_.vectors, 0, 0, half_, order);
        for (std::size_t k = 0; k < order; ++k) {
            const T root = square_root<T>(pairs_.values(0, k) + 1e-30);
            const T factor = G(0, k) < 0 ? -root : root;
            for (std::size_t i = 0; i < half_; ++i) G(i, k) *= factor;
        }
        return G;
    }

    std::size_t m_, half_;
    M L_;
    M O_;  // the future, projected on the past
    SingularPairs<M> pairs_;
};

}  // namespace voxspan::kernels::statespace
