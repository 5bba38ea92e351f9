// The passes over the samples of the frame smoother, one frame a lane. See frame_em.hpp for the method.
#pragma once

#include "kernels/statespace/steady.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {

/// Sums over a frame's n steps of the smoothed states' second moments.
struct Moments {
    explicit Moments(size_t p) : all(p, p), lagged(p, p), first(p, p), last(p, p), with_output(1, p) {}

    Matrices all;          ///< of x[t] x[t]'
    Matrices lagged;       ///< of x[t + 1] x[t]', up to t = n - 2
    Matrices first, last;  ///< x[0] x[0]' and x[n - 1] x[n - 1]'
    Matrices with_output;  ///< of x[t] y[t]
};

/// Whatever needs no state at every step goes in blocks of B steps, at a cost of O(p + B) a step in place of p^2.
template <class Order>
class FrameMeans {
public:
    static constexpr size_t max_block = 16;

    /// y must be followed by max_block zeros.
    FrameMeans(Order order, const Doubles* y, size_t n, const SteadyFilter<Order>& filter,
               const PowerChain<Order>& powers)
        : algebra_{order},
          y_(y),
          n_(n),
          filter_(filter),
          L_B_(powers[powers.highest_within(max_block)]),
          B_(powers.exponent(powers.highest_within(max_block))),
          Lt_(order, order),
          L_Bt_(order, order),
          seen_(B_, order),
          driven_(B_, order),
          response_(1, 2 * max_block),
          v_(1, n + max_block),
          x_(n + 1, order),
          state_(1, order),
          next_state_(1, order) {}

    /// Finds the steady filter's innovations v from a zero state, and s = sum of L'^t c v[t] / F. Returns v'v.
    Doubles innovate(const Doubles* c, Doubles* s) {
        tabulate_block(c);
        const size_t p = algebra_.p;
        Doubles *a = state_.data(), *next = next_state_.data(), *v = v_.data();
        fill(a, p, Doubles{});
        for (size_t t = 0; t < n_; t += B_, swap(a, next)) {
            subtract_prediction(v + t, y_ + t, a, y_ + t);
            advance(next, L_Bt_, a, driven_, y_ + t);
        }
        fill(v + n_, max_block, Doubles{});
        fill(a, p, Doubles{});
        for (size_t block = (n_ + B_ - 1) / B_; block-- > 0; swap(a, next))
            advance(next, L_B_, a, seen_, v + block * B_);
        for (size_t i = 0; i < p; ++i) s[i] = a[i] / filter_.F;
        return dot(v, v, n_);
    }

    /// Smooths from the corrected start d, and adds the means' part of each moment.
    void add_moments(const LaneModel& model, const Doubles* d, Moments& moments) {
        correct_innovations(d);
        run_backward(model);
        run_forward(model.q, moments);
    }

private:
    /// seen[j] = L'^j c, driven[j] = L^(B - 1 - j) K, and response[max_block + j] = c'L^(j - 1) K, zero for j <= 0.
    void tabulate_block(const Doubles* c) {
        const size_t p = algebra_.p;
        algebra_.set(Lt_, [&](size_t i, size_t j) { return filter_.L(j, i); });
        algebra_.set(L_Bt_, [&](size_t i, size_t j) { return L_B_(j, i); });
        copy(seen_.row(0), c, p);
        copy(driven_.row(B_ - 1), filter_.K, p);
        for (size_t j = 1; j < B_; ++j) {
            algebra_.apply_transposed(seen_.row(j), filter_.L, seen_.row(j - 1));
            algebra_.apply_transposed(driven_.row(B_ - 1 - j), Lt_, driven_.row(B_ - j));
            response_(0, max_block + j) = dot(seen_.row(j - 1), filter_.K, p);
        }
    }

    /// next = M'state + sum over a block of weights[j] rows[j]
    void advance(Doubles* next, const Matrices& M, const Doubles* state, const Matrices& rows,
                 const Doubles* weights) const {
        algebra_.combine(next, weights, rows.data(), B_, [](size_t) { return Doubles{}; });
        algebra_.combine(next, state, M.data(), algebra_.p, [&](size_t i) { return next[i]; });
    }

    /// out[j] = from[j] - c'L^j a - sum over l < j of c'L^(j - 1 - l) K inputs[l], for a block; inputs may be null.
    VOXSPAN_INLINE void subtract_prediction(Doubles* out, const Doubles* from, const Doubles* a,
                                            const Doubles* inputs) const {
        const size_t p = algebra_.p;
        const Doubles *seen = seen_.data(), *response = response_.data() + max_block;
        for_pieces<8>(0, B_, [&](auto count, size_t first) VOXSPAN_INLINE {
            constexpr size_t size = decltype(count){};
            Doubles free[size];
            tile<1, size>(
                p, [](size_t, size_t) { return Doubles{}; }, [&](size_t, size_t k) { return a[k]; },
                [&](size_t k, size_t j) { return seen[(first + j) * p + k]; },
                [&](size_t, size_t j, Doubles sum) { free[j] = sum; });
            tile<1, size>(
                inputs ? first + size - 1 : 0, [&](size_t, size_t j) { return free[j]; },
                [&](size_t, size_t l) { return inputs[l]; },
                [&](size_t l, size_t j) { return (response + first + j)[-static_cast<std::ptrdiff_t>(l)]; },
                [&](size_t, size_t j, Doubles sum) { out[first + j] = from[first + j] - sum; });
        });
    }

    /// v[t] -= c'L^t d
    void correct_innovations(const Doubles* d) {
        Doubles *a = state_.data(), *next = next_state_.data(), *v = v_.data();
        copy(a, d, algebra_.p);
        for (size_t t = 0; t < n_; t += B_, swap(a, next)) {
            subtract_prediction(v + t, v + t, a, nullptr);
            algebra_.apply_transposed(next, L_Bt_, a);
        }
    }

    /// r[t - 1] = c v[t] / F + L'r[t], kept in x[t]; v[t] becomes y[t] - R (v[t] / F - K'r[t]), the smoothed signal.
    void run_backward(const LaneModel& model) {
        const size_t p = algebra_.p;
        const Doubles precision = 1 / filter_.F, R = model.R;
        const Doubles *c = model.c, *K = filter_.K, *L = filter_.L.data(), *y = y_;
        Doubles *x = x_.data(), *v = v_.data();
        fill(x + n_ * p, p, Doubles{});
        for (size_t t = n_; t-- > 0;) {
            const Doubles e = v[t] * precision;
            const Doubles* r = x + (t + 1) * p;
            algebra_.combine(x + t * p, r, L, p, [&](size_t i) { return c[i] * e; });
            v[t] = y[t] - R * (e - dot(K, r, p));
        }
    }

    /// x[0] = r[-1] and x[t + 1] = L x[t] + K v[t] + Q r[t]. Unlike A, L is stable, so rounding does not grow.
    /// The sums follow a chunk at a time, while it is in the cache.
    void run_forward(const Doubles* q, Moments& moments) {
        constexpr size_t chunk = 48;
        const size_t p = algebra_.p;
        const Doubles *K = filter_.K, *Lt = Lt_.data(), *v = v_.data();
        Doubles *x = x_.data(), *all = moments.all.data(), *lagged = moments.lagged.data();
        Doubles* with_output = moments.with_output.data();
        fill(with_output, p, Doubles{});
        for (size_t first = 0; first < n_; first += chunk) {
            const size_t count = min(chunk, n_ - first);
            for (size_t t = first; t < min(first + count, n_ - 1); ++t) {
                Doubles* next = x + (t + 1) * p;
                algebra_.combine(next, x + t * p, Lt, p, [&](size_t i) { return q[i] * next[i] + K[i] * v[t]; });
            }
            const Doubles* part = x + first * p;
            algebra_.template multiply<Form::atb, true>(all, part, part, all, count);
            algebra_.template multiply<Form::atb, false>(lagged, part + p, part, lagged, count);
            algebra_.combine(with_output, y_ + first, part, count, [&](size_t i) { return with_output[i]; });
        }
        const Doubles* end = x + (n_ - 1) * p;
        algebra_.set(moments.first, [&](size_t i, size_t j) { return moments.first(i, j) + x[i] * x[j]; });
        algebra_.set(moments.last, [&](size_t i, size_t j) { return moments.last(i, j) + end[i] * end[j]; });
    }

    SquareAlgebra<Order> algebra_;
    const Doubles* y_;
    size_t n_;
    const SteadyFilter<Order>& filter_;
    const Matrices& L_B_;
    size_t B_;
    Matrices Lt_, L_Bt_, seen_, driven_, response_, v_, x_, state_, next_state_;
};

}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA
