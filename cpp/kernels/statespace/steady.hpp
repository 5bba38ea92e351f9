// The steady-state Kalman filter of a model with one output, one model a lane.
#pragma once

#include "kernels/linalg/lane_algebra.hpp"
#include "kernels/statespace/frames.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {

/// x[t + 1] = A x[t] + w, y[t] = c'x[t] + v, with Var w = diag(q) and Var v = R.
struct LaneModel {
    explicit LaneModel(size_t p) : A(p, p), rest(1, 2 * p + 1), c(rest.data()), q(c + p), R(q[p]) {}

    /// The parameters in the order of a FrameBatch.
    Doubles& parameter(size_t index) const {
        const size_t square = A.rows() * A.rows();
        return index < square ? A.data()[index] : rest.data()[index - square];
    }

    Matrices A, rest;
    Doubles *c, *q;
    Doubles& R;
};

template <class Order>
class SteadyFilter {
public:
    explicit SteadyFilter(Order order)
        : P(order, order),
          M(order, order),
          L(order, order),
          g_(1, order),
          K_(1, order),
          g(g_.data()),
          K(K_.data()),
          algebra_{order},
          lu_(order),
          Ak_(order, order),
          G_(order, order),
          solved_(order, order),
          scratch_(order, order) {}

    /// Solves the Riccati equation for the lanes that are `wanted`, and returns those in which it could.
    Mask<Doubles> solve(const LaneModel& model, Mask<Doubles> wanted) {
        start_doubling(model);
        Mask<Doubles> running = wanted;
        for (size_t doublings = 0;; ++doublings) {
            running = drop_converged(running);
            factor_coupling();
            lu_.solve(M, G_);
            if (!any(running) || doublings == max_doublings) break;
            double_horizon();
        }
        for (size_t i = 0; i < algebra_.p; ++i) P(i, i) += model.q[i];
        algebra_.apply_transposed(g, P, model.c);
        close_loop(model);
        return wanted & ~running;
    }

    Matrices P;  ///< the predicted covariance
    Matrices M;  ///< the information in an endless future: M = L'M L + cc' / F
    Matrices L;  ///< A - K c'

private:
    Matrices g_, K_;

public:
    Doubles* g;   ///< P c
    Doubles* K;   ///< A P c / F
    Doubles F{};  ///< c'P c + R

private:
    /// A filter that remembers more than 2^this steps is too near the unit circle for the sums that use it.
    static constexpr size_t max_doublings = 18;

    void close_loop(const LaneModel& model) {
        F = dot(model.c, g, algebra_.p) + model.R;
        algebra_.apply(K, model.A, g);
        const Doubles precision = 1 / F;
        for (size_t i = 0; i < algebra_.p; ++i) K[i] *= precision;
        algebra_.set(L, [&](size_t i, size_t j) { return model.A(i, j) - K[i] * model.c[j]; });
    }

    /// H = P - Q solves H = H_0 + A_0 H (I + G_0 H)^-1 A_0', whose terms are one filter step from P = Q:
    /// A_0 = L, G_0 = cc' / F and H_0 = L Q L' + R K K'. Nothing divides by R. P holds H until the end.
    void start_doubling(const LaneModel& model) {
        for (size_t i = 0; i < algebra_.p; ++i) g[i] = model.q[i] * model.c[i];
        close_loop(model);
        Ak_.exchange(L);
        const Doubles precision = 1 / F;
        algebra_.set(G_, [&](size_t i, size_t j) { return model.c[i] * precision * model.c[j]; });
        algebra_.set(P, [&](size_t i, size_t j) { return model.R * K[i] * K[j]; });
        algebra_.set(scratch_, [&](size_t i, size_t j) { return Ak_(i, j) * model.q[j]; });
        algebra_.template symmetric<Form::abt>(P, scratch_, Ak_, &P);
    }

    /// A zero A_k leaves H and G as they are, so a lane that is done does not depend on how long the others take.
    Mask<Doubles> drop_converged(Mask<Doubles> running) {
        const size_t size = algebra_.p * algebra_.p;
        Doubles* entries = Ak_.data();
        running &= ~(dot(entries, entries, size) <= 1e-15);
        if (any(~running)) {
            for (size_t i = 0; i < size; ++i) entries[i] = running ? entries[i] : Doubles{};
        }
        return running;
    }

    /// After this, lu.solve multiplies by W = (I + H G)^-1 from the right.
    void factor_coupling() {
        algebra_.product(lu_.matrix(), G_, P);
        for (size_t i = 0; i < algebra_.p; ++i) lu_.matrix()(i, i) += 1;
        lu_.factor();
    }

    /// Structure-preserving doubling (Chu, Fan, Lin and Wang, 2004): H += A W H A', G += A'G W A, A = A W A.
    void double_horizon() {
        lu_.solve(solved_, Ak_);
        algebra_.product(scratch_, solved_, P);
        algebra_.template symmetric<Form::abt>(P, scratch_, Ak_, &P);
        algebra_.product(scratch_, M, Ak_);
        algebra_.template symmetric<Form::atb>(G_, Ak_, scratch_, &G_);
        algebra_.product(scratch_, solved_, Ak_);
        Ak_.exchange(scratch_);
    }

    SquareAlgebra<Order> algebra_;
    Factorization<Order> lu_;
    Matrices Ak_, G_, solved_, scratch_;
};

/// Powers of L up to L^n, along the binary digits of n: each exponent is twice the one before, or one more.
template <class Order>
class PowerChain {
public:
    PowerChain(Order order, size_t n) : algebra_{order}, previous_(order, order), scratch_(order, order) {
        exponents_[0] = 1;
        for (int bit = 62 - __builtin_clzll(n); bit >= 0; --bit) {
            append(2 * exponents_[size_ - 1]);
            if (n >> bit & 1) append(exponents_[size_ - 1] + 1);
        }
        for (size_t k = 0; k < size_; ++k) powers_[k] = Matrices(order, order);
    }

    void compute(const Matrices& L) {
        copy(powers_[0].data(), L.data(), algebra_.p * algebra_.p);
        size_t last_increment = 1;
        for (size_t k = 1; k < size_; ++k) {
            algebra_.product(powers_[k], doubles(k) ? powers_[k - 1] : L, powers_[k - 1]);
            if (!doubles(k)) last_increment = k;
        }
        // L^(2j - 1) = L^j L^(j - 1)
        copy(previous_.data(), powers_[last_increment - 1].data(), algebra_.p * algebra_.p);
        for (size_t k = last_increment; k + 1 < size_; ++k) {
            algebra_.product(scratch_, powers_[k], previous_);
            previous_.exchange(scratch_);
        }
    }

    size_t size() const { return size_; }
    size_t exponent(size_t k) const { return exponents_[k]; }
    bool doubles(size_t k) const { return exponents_[k] == 2 * exponents_[k - 1]; }
    const Matrices& operator[](size_t k) const { return powers_[k]; }
    /// L^n
    const Matrices& last() const { return powers_[size_ - 1]; }
    /// L^(n - 1)
    const Matrices& next_to_last() const { return previous_; }

    /// The place of the highest power whose exponent is at most `bound`.
    size_t highest_within(size_t bound) const {
        size_t k = 0;
        while (k + 1 < size_ && exponents_[k + 1] <= bound) ++k;
        return k;
    }

private:
    void append(size_t exponent) { exponents_[size_++] = exponent; }

    SquareAlgebra<Order> algebra_;
    size_t size_ = 1;
    size_t exponents_[128];
    Matrices powers_[128];
    Matrices previous_, scratch_;
};

}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA
