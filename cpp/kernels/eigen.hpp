// Eigenpairs of small symmetric matrices, one matrix a lane: Householder reduction, then shifted QR
// (Golub and Van Loan, Matrix Computations, section 8.3).
//
// A lane that has nothing to do gets an exact identity, so its result never depends on its neighbours.
#pragma once

#include "kernels/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

template <class Lanes>
class Eigensolver {
public:
    /// @param accuracy  two eigenvalues count as separate once their coupling is below this share of the smaller
    explicit Eigensolver(size_t order, Scalar<Lanes> accuracy = 0)
        : m_(order),
          accuracy_(accuracy),
          storage_(order * (order + 4)),
          Z_{storage_.data(), order},
          d_(Z_.row(order)),
          e_(d_ + order),
          beta_(e_ + order),
          w_(beta_ + order) {}

    /// Finds A = Z' diag(d) Z from the lower triangle of A, which it overwrites.
    /// A must be positive semi-definite, and scaled so that the squares of its entries stay in range.
    void solve(LaneMatrix<Lanes> A) {
        Lanes trace{};
        for (size_t i = 0; i < m_; ++i) trace += A(i, i);
        tolerance_ = trace * (LaneTraits<Lanes>::epsilon / 4);
        tridiagonalize(A);
        accumulate_reflections(A);
        diagonalize();
    }

    /// The eigenvalues, in no particular order.
    const Lanes* values() const { return d_; }
    /// Row k is the eigenvector of values()[k].
    LaneMatrix<Lanes> vectors() const { return Z_; }

private:
    struct Rotation {
        Lanes c, s;
    };

    static Lanes one() { return broadcast<Lanes>(1); }

    Lanes flushed(Lanes x, Lanes limit = Lanes{}) const { return abs(x) > max(limit, tolerance_) ? x : Lanes{}; }

    /// Reduces A to the diagonal d and the off-diagonal e, where e[i] couples i - 1 and i.
    /// Step k reflects row k onto its last off-diagonal entry with I - beta u u', and leaves u in that row.
    void tridiagonalize(LaneMatrix<Lanes> A) {
        for (size_t k = m_ - 1; k > 0; --k) {
            Lanes* u = A.row(k);
            const Lanes norm = flushed(sqrt(dot(u, u, k)));
            d_[k] = u[k];
            e_[k] = u[k - 1] > 0 ? -norm : norm;
            u[k - 1] -= e_[k];
            beta_[k] = norm > 0 ? -1 / (e_[k] * u[k - 1]) : Lanes{};
            reflect_both_sides(A, u, beta_[k], k);
        }
        d_[0] = A(0, 0);
        e_[0] = Lanes{};
    }

    /// A <- H A H on the leading k rows: A -= u w' + w u', with p = beta A u and w = p - (beta u'p / 2) u.
    void reflect_both_sides(LaneMatrix<Lanes> A, const Lanes* __restrict u, Lanes beta, size_t k) {
        Lanes* __restrict w = w_;
        for (size_t i = 0; i < k; ++i) {
            const Lanes* row = A.row(i);
            Lanes sum = row[i] * u[i];
            for (size_t j = 0; j < i; ++j) {
                sum += row[j] * u[j];
                w[j] += row[j] * u[i];
            }
            w[i] = sum;
        }
        const Lanes correction = beta * dot(u, w, k) / 2;
        for (size_t i = 0; i < k; ++i) w[i] = beta * (w[i] - correction * u[i]);
        for (size_t i = 0; i < k; ++i) {
            Lanes* __restrict row = A.row(i);
            for (size_t j = 0; j <= i; ++j) row[j] = row[j] - u[i] * w[j] - w[i] * u[j];
        }
    }

    /// Z = H_1 H_2 ... H_(m-1). The product up to H_k differs from I only in its leading k rows and columns.
    void accumulate_reflections(LaneMatrix<Lanes> A) {
        for (size_t i = 0; i < m_ * m_; ++i) Z_.entries[i] = Lanes{};
        for (size_t i = 0; i < m_; ++i) Z_(i, i) = one();
        for (size_t k = 1; k < m_; ++k) {
            const Lanes* __restrict u = A.row(k);
            for (size_t i = 0; i < k; ++i) {
                Lanes* __restrict z = Z_.row(i);
                const Lanes along = beta_[k] * dot(z, u, k);
                for (size_t j = 0; j < k; ++j) z[j] -= along * u[j];
            }
        }
    }

    /// Sweeps until every e is zero. Each lane converges from the top at its own pace.
    void diagonalize() {
        size_t top = 0;
        // Wilkinson's shift needs about two sweeps an eigenvalue; the bound only guards against NaN.
        for (size_t sweeps = 0; sweeps < 30 * m_; ++sweeps) {
            while (top + 1 < m_ && !any(e_[top + 1] != 0)) ++top;
            if (top + 1 == m_) return;
            sweep(top, wilkinson_shift(top));
        }
    }

    /// The eigenvalue of each lane's first coupled block [a b; b c] that is nearer to a.
    Lanes wilkinson_shift(size_t top) const {
        Lanes a{}, b = one(), c{};
        for (size_t i = m_ - 1; i > top; --i) {
            const auto coupled = e_[i] != 0;
            a = coupled ? d_[i - 1] : a;
            b = coupled ? e_[i] : b;
            c = coupled ? d_[i] : c;
        }
        const Lanes half_gap = (c - a) / 2;
        const Lanes radius = sqrt(half_gap * half_gap + b * b);
        return a - b * b / (half_gap + (half_gap < 0 ? -radius : radius));
    }

    /// One step T - shift = Q L, T <- L Q + shift, by rotations of rows i - 1 and i from the bottom up to `top`.
    ///
    /// p is the pivot in row i, and gamma its share of the new diagonal entry. Each rotation waits for a square root
    /// and a division, so the one before it is applied to Z in the meantime.
    void sweep(size_t top, Lanes shift) {
        Rotation last{one(), Lanes{}};
        Lanes p = d_[m_ - 1] - shift;
        Lanes gamma = p;
        for (size_t i = m_; i-- > top;) {
            const Lanes e = e_[i];
            const Lanes above = i > top ? d_[i - 1] - shift : Lanes{};
            const auto coupled = e != 0;
            const Lanes r = sqrt(p * p + e * e);
            const Lanes inverse = 1 / r;
            const Rotation next{coupled ? p * inverse : one(), coupled ? e * inverse : Lanes{}};
            const Lanes next_p = coupled ? (p * above - e * e * last.c) * inverse : above;
            const Lanes next_gamma = next.c * next_p;
            d_[i] = coupled | (last.s != 0) ? gamma + (above - next_gamma) + shift : d_[i];
            if (i + 1 < m_) {
                e_[i + 1] = flushed(last.s * (coupled ? r : p), accuracy_ * min(d_[i], d_[i + 1]));
                rotate(Z_.row(i), Z_.row(i + 1), last);
            }
            last = next;
            p = next_p;
            gamma = next_gamma;
        }
    }

    void rotate(Lanes* __restrict upper, Lanes* __restrict lower, Rotation rotation) const {
        for (size_t j = 0; j < m_; ++j) {
            const Lanes a = upper[j];
            const Lanes b = lower[j];
            upper[j] = rotation.c * a - rotation.s * b;
            lower[j] = rotation.s * a + rotation.c * b;
        }
    }

    size_t m_;
    Scalar<Lanes> accuracy_;
    Buffer<Lanes> storage_;
    LaneMatrix<Lanes> Z_;
    Lanes* d_;
    Lanes* e_;
    Lanes* beta_;
    Lanes* w_;
    Lanes tolerance_{};
};

}  // namespace voxspan::kernels::VOXSPAN_ISA
