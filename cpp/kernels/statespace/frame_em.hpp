// EM for a frame of n samples with x0 = 0 and P0 = I, one frame a lane, in O(n p^2 + p^3 log n) an iteration.
//
// The filter starts at its steady covariance P, so its gain is constant. The true start differs by D = I - P, and
// the effect of that is exact and has rank p:
//
//     O = M - L'^n M L^n                    the frame's information about x[0]
//     W = (I + D O)^-1 D,  s = sum of L'^t c v[t] / F
//     -2 log-likelihood = n log 2 pi F + v'v / F + log det(I + D O) - s'W s
//
// The means are those of the steady filter started at W s. With N[t] = M - L'^(n - t) M L^(n - t) and
// B[t] = (I - P N[t]) L^t, the covariances are
//
//     V[t] = P - P N[t] P + B[t] W B[t]'
//     Cov(x[t + 1], x[t]) = (I - P N[t + 1]) L P + B[t + 1] W B[t]'
//
// and their sums over t are three matrix geometric series.
#pragma once

#include "kernels/statespace/frame_means.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {

template <class Order>
class FrameEm {
public:
    FrameEm(Order p, const Doubles* y, size_t n)
        : algebra_{p},
          n_(n),
          energy_(dot(y, y, n)),
          filter_(p),
          powers_(p, n),
          means_(p, y, n, filter_, powers_),
          lu_(p),
          moments_(p),
          s_(1, p),
          d_(1, p),
          seen_(1, p) {
        Matrices* const squares[] = {&O_, &W_, &Psi_, &X1_, &X2_, &X3_, &Z2_, &Z3_, &E_, &LP_, &T_, &U_, &V_};
        for (Matrices* square : squares) *square = Matrices(p, p);
    }

    /// Returns the log-likelihood, and removes from `sound` the lanes in which it cannot be trusted.
    Doubles filter(const LaneModel& model, Mask<Doubles>& sound) {
        sound = filter_.solve(model, sound);
        powers_.compute(filter_.L);
        weigh_start();
        Doubles *s = s_.data(), *d = d_.data();
        const Doubles squares = means_.innovate(model.c, s) / filter_.F;
        algebra_.apply_transposed(d, W_, s);
        Doubles deviance = squares - dot(s, d, algebra_.p);
        for (size_t lane = 0; lane < lane_count<Doubles>; ++lane) {
            deviance[lane] +=
                n_ * (log_two_pi + __builtin_log(filter_.F[lane])) + __builtin_log(lu_.determinant()[lane]);
        }
        sound &= (abs(deviance) < 1e100) & (squares < 1e5 * n_) & (amplification() < max_amplification);
        return deviance / -2;
    }

    /// After `filter`: smooths, and sets `next` to the maximum of the expected log-likelihood.
    void maximize(const LaneModel& model, const LaneModel& next, Mask<Doubles>& sound) {
        sum_series();
        covariances_at_ends(model);
        sum_covariances(model);
        means_.add_moments(model, d_.data(), moments_);
        regress(next);
        // Each variance is what is left of a mean square, and has no digits if that is very little.
        const double least = min_variance_share / n_;
        for (size_t i = 0; i < algebra_.p; ++i) sound &= next.q[i] > least * abs(moments_.all(i, i));
        sound &= next.R > least * energy_;
    }

private:
    static constexpr double max_amplification = 1e7;
    static constexpr double min_variance_share = 1e-9;

    /// How much larger than the results the terms are that cancel in them: P against P0 = I, and M against O.
    Doubles amplification() const {
        Doubles P{}, M{}, O{};
        for (size_t i = 0; i < algebra_.p; ++i) {
            P = max(P, filter_.P(i, i));
            M += filter_.M(i, i);
            O += O_(i, i);
        }
        return max(P * P, M / O);
    }

    /// out = I - a b
    void complement(const Matrices& out, const Matrices& a, const Matrices& b) const {
        algebra_.product(out, a, b);
        algebra_.set(out, [&](size_t i, size_t j) { return -out(i, j); });
        add_identity(out);
    }

    void add_identity(const Matrices& M) const {
        for (size_t i = 0; i < algebra_.p; ++i) M(i, i) += 1;
    }

    /// Psi = M L^n, O and W.
    void weigh_start() {
        algebra_.product(Psi_, filter_.M, powers_.last());
        algebra_.template symmetric<Form::atb>(O_, powers_.last(), Psi_);
        algebra_.set(O_, [&](size_t i, size_t j) { return filter_.M(i, j) - O_(i, j); });
        const Matrices& D = T_;
        algebra_.set(D, [&](size_t i, size_t j) { return -filter_.P(i, j); });
        add_identity(D);
        algebra_.product(lu_.matrix(), D, O_);
        add_identity(lu_.matrix());
        lu_.factor();
        lu_.solve(U_, D);
        algebra_.set(W_, [&](size_t i, size_t j) { return (U_(i, j) + U_(j, i)) * 0.5; });
    }

    /// Over t < n, with Z2 = W Psi' and Z3 = M + Psi W Psi':
    /// X1 = sum of L^t W L'^t, X2 = sum of L^t Z2 L^(n - 1 - t), X3 = sum of L'^t Z3 L^t.
    void sum_series() {
        const size_t size = algebra_.p * algebra_.p;
        algebra_.template product<Form::abt>(Z2_, W_, Psi_);
        algebra_.symmetric(Z3_, Psi_, Z2_, &filter_.M);
        copy(X1_.data(), W_.data(), size);
        copy(X2_.data(), Z2_.data(), size);
        copy(X3_.data(), Z3_.data(), size);
        // Each link of the chain shifts the terms so far, and puts before them as many again, or one.
        for (size_t k = 1; k < powers_.size(); ++k) {
            const bool doubles = powers_.doubles(k);
            const Matrices& shift = doubles ? powers_[k - 1] : filter_.L;
            algebra_.product(T_, shift, X1_);
            algebra_.template symmetric<Form::abt>(X1_, T_, shift, doubles ? &X1_ : &W_);
            algebra_.product(T_, X3_, shift);
            algebra_.template symmetric<Form::atb>(X3_, shift, T_, doubles ? &X3_ : &Z3_);
            algebra_.product(T_, shift, X2_);
            algebra_.product(T_, doubles ? X2_ : Z2_, powers_[k - 1], &T_);
            X2_.exchange(T_);
        }
    }

    /// V[0], where N[0] = O, and V[n - 1], where N[n - 1] = cc' / F.
    void covariances_at_ends(const LaneModel& model) {
        const Matrices& B = T_;
        const auto add_start_term = [&](const Matrices& V) {
            algebra_.product(U_, B, W_);
            algebra_.template symmetric<Form::abt>(V, U_, B, &V);
        };
        complement(B, filter_.P, O_);
        algebra_.symmetric(moments_.first, B, filter_.P);
        add_start_term(moments_.first);

        const Matrices& power = powers_.next_to_last();
        const Doubles* g = filter_.g;
        const Doubles precision = 1 / filter_.F;
        Doubles* seen = seen_.data();
        algebra_.apply_transposed(seen, power, model.c);
        algebra_.set(B, [&](size_t i, size_t j) { return power(i, j) - g[i] * precision * seen[j]; });
        algebra_.set(moments_.last, [&](size_t i, size_t j) { return filter_.P(i, j) - g[i] * precision * g[j]; });
        add_start_term(moments_.last);
    }

    /// With E = I - P M, T = n P + X1 E' + X2 L P and U = X2'E' + X3 L P, the V[t] sum to E T + (L P)'U.
    /// The lagged ones sum to E L T + P U, less the term A V[n - 1] that reaches past the frame.
    void sum_covariances(const LaneModel& model) {
        const double n = n_;
        complement(E_, filter_.P, filter_.M);
        algebra_.product(LP_, filter_.L, filter_.P);
        algebra_.set(T_, [&](size_t i, size_t j) { return n * filter_.P(i, j); });
        algebra_.template product<Form::abt>(T_, X1_, E_, &T_);
        algebra_.product(T_, X2_, LP_, &T_);
        algebra_.set(V_, [&](size_t i, size_t j) { return X2_(j, i); });
        algebra_.template product<Form::abt>(U_, V_, E_);
        algebra_.product(U_, X3_, LP_, &U_);
        algebra_.symmetric(moments_.all, E_, T_);
        algebra_.template symmetric<Form::atb>(moments_.all, LP_, U_, &moments_.all);

        algebra_.set(V_, [&](size_t i, size_t j) { return -model.A(i, j); });
        algebra_.product(moments_.lagged, V_, moments_.last);
        algebra_.product(V_, filter_.L, T_);
        algebra_.product(moments_.lagged, E_, V_, &moments_.lagged);
        algebra_.product(moments_.lagged, filter_.P, U_, &moments_.lagged);
    }

    /// A and q from regressing x[t + 1] on x[t]; c and R from regressing y[t] on x[t].
    void regress(const LaneModel& next) {
        const size_t p = algebra_.p;
        const Moments& S = moments_;
        algebra_.set(lu_.matrix(), [&](size_t i, size_t j) { return S.all(i, j) - S.last(i, j); });
        lu_.factor();
        lu_.solve(next.A, S.lagged);
        for (size_t i = 0; i < p; ++i) {
            next.q[i] = (S.all(i, i) - S.first(i, i) - dot(next.A.row(i), S.lagged.row(i), p)) / double(n_ - 1);
        }
        copy(lu_.matrix().data(), S.all.data(), p * p);
        lu_.factor();
        lu_.solve(next.c, S.with_output.data(), 1);
        next.R = (energy_ - dot(next.c, S.with_output.data(), p)) / double(n_);
    }

    SquareAlgebra<Order> algebra_;
    size_t n_;
    Doubles energy_;
    SteadyFilter<Order> filter_;
    PowerChain<Order> powers_;
    FrameMeans<Order> means_;
    Factorization<Order> lu_;
    Moments moments_;
    Matrices s_, d_, seen_;  // s, W s, and L'^(n - 1) c
    Matrices O_, W_, Psi_, X1_, X2_, X3_, Z2_, Z3_, E_, LP_;
    Matrices T_, U_, V_;  // scratch
};

}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA
