// Eigenpairs of small symmetric matrices, one matrix a lane: Householder reduction, then shifted QR
// (Golub and Van Loan, Matrix Computations, section 8.3).
//
// A lane that has nothing to do gets an exact identity, so its result never depends on its neighbours.
#pragma once

#include "kernels/simd/elementary.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

template <class Lanes>
class Eigensolver {
public:
    static constexpr size_t workspace_size(size_t order) { return order * (order + 6); }

    /// @param accuracy  two eigenvalues count as separate once their coupling is below this share of the smaller
    Eigensolver(size_t order, Lanes* workspace, Scalar<Lanes> accuracy = 0)
        : m_(order),
          accuracy_(accuracy),
          Z_{workspace, order},
          d_(Z_.row(order)),
          e_(d_ + order),
          beta_(e_ + order),
          w_(beta_ + order),
          c_(w_ + order),
          s_(c_ + order) {}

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
            in_blocks<4>(k, [&](auto rows, size_t first) { reflect_rows<rows>(Z_.row(first), A.row(k), k); });
        }
    }

    /// z <- z - beta (z'u) u, for `Rows` consecutive rows z of Z.
    template <size_t Rows>
    void reflect_rows(Lanes* __restrict z, const Lanes* __restrict u, size_t k) const {
        const size_t m = m_;
        Sums<Lanes, Rows> along;
        for (size_t j = 0; j < k; ++j) {
            for (size_t i = 0; i < Rows; ++i) along[i] += z[i * m + j] * u[j];
        }
        for (size_t i = 0; i < Rows; ++i) along[i] *= beta_[k];
        for (size_t j = 0; j < k; ++j) {
            for (size_t i = 0; i < Rows; ++i) z[i * m + j] -= along[i] * u[j];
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
            in_blocks<5>(m_, [&](auto width, size_t first) { rotate_columns<width>(top, first); });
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

    /// One step T - shift = Q L, T <- L Q + shift, by rotations (c[i], s[i]) of rows i - 1 and i from the bottom up.
    ///
    /// With a = d[i - 1] - shift, the pivots follow p' = (p a - e^2 c_before) / r, where r = hypot(p, e), c = p / r and
    /// s = e / r. Each step would wait for a root and a division. Writing p = P / R and c_before = C / R gives
    ///     P' = P a - e^2 C,   C' = P,   R'^2 = P^2 + e^2 R^2,
    /// which waits for neither; a power of two keeps R near 1. gamma = c p is the pivot's share of the new diagonal.
    void sweep(size_t top, Lanes shift) {
        Lanes P = d_[m_ - 1] - shift, C = one(), R = one(), R_squared = one();
        Lanes gamma = P, s_over_R{};
        for (size_t i = m_; i-- > top;) {
            const Lanes e = e_[i];
            const Lanes a = i > top ? d_[i - 1] - shift : Lanes{};
            const auto coupled = e != 0;
            const Lanes pivot = coupled ? P : one();  // where T splits, this gives the identity and starts afresh
            const Lanes squared = pivot * pivot + e * e * R_squared;
            const Lanes root = sqrt(squared);
            const Lanes coupling = s_over_R * (coupled ? root : P);

            const Lanes scale = power_of_two_near_inverse_root(squared);
            const Lanes inverse = 1 / (root * scale);
            P = (pivot * a - e * e * C) * scale;
            C = pivot * scale;
            R_squared = squared * scale * scale;
            c_[i] = C * inverse;
            s_[i] = e * R * scale * inverse;
            R = root * scale;

            const Lanes next_gamma = c_[i] * P * inverse;
            d_[i] = (coupled | (s_over_R != 0)) ? gamma + (a - next_gamma) + shift : d_[i];
            if (i + 1 < m_) e_[i + 1] = flushed(coupling, accuracy_ * min(d_[i], d_[i + 1]));
            gamma = next_gamma;
            s_over_R = s_[i] * inverse;
        }
    }

    /// Applies the last sweep's rotations to `Width` columns of Z. The row that two rotations share stays in registers.
    template <size_t Width>
    void rotate_columns(size_t top, size_t first) {
        const size_t m = m_;
        Lanes* z = Z_.row(m - 1) + first;
        Lanes lower[Width];
        for (size_t j = 0; j < Width; ++j) lower[j] = z[j];
        for (size_t i = m - 1; i > top; --i, z -= m) {
            const Lanes c = c_[i], s = s_[i];
            for (size_t j = 0; j < Width; ++j) {
                const Lanes upper = (z - m)[j];
                z[j] = s * upper + c * lower[j];
                lower[j] = c * upper - s * lower[j];
            }
        }
        for (size_t j = 0; j < Width; ++j) z[j] = lower[j];
    }

    size_t m_;
    Scalar<Lanes> accuracy_;
    LaneMatrix<Lanes> Z_;
    Lanes* d_;
    Lanes* e_;
    Lanes* beta_;
    Lanes* w_;
    Lanes* c_;
    Lanes* s_;
    Lanes tolerance_{};
};

}  // namespace voxspan::kernels::VOXSPAN_ISA
