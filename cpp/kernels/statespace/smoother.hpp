// The backward pass of Durbin and Koopman. It inverts no covariance, so singular Q and R need no care.
#pragma once

#include "kernels/statespace/tape.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {

/// `Width` counts the vectors in a row of p numbers.
template <class Width>
class Smoother {
public:
    Smoother(Tape& tape, Width width) : tape_(tape), width_(width), p_(tape.p) {}

    /// x = xf + (A Pf)'r
    void smooth_means(double* carried) const {
        double* r = tape_.scratch.r;
        double* earlier = tape_.scratch.earlier_r;
        fill(r, tape_.stride, 0.0);
        copy(r, carried, p_);
        for (size_t index = tape_.gain_count; index-- > 0;) {
            const Gains& gains = tape_.gains[index];
            if (tape_.worth_tabulating(gains)) {
                smooth_tabulated(gains, r);
                continue;
            }
            for (size_t t = gains.first + gains.steps; t-- > gains.first; swap(r, earlier)) {
                double* state = tape_.states.row(t);
                combine<Onto::plus>(state, r, square(gains.moved), p_, width_);
                step_back(gains, r, state + tape_.stride, earlier);
            }
        }
        copy(carried, r, p_);
    }

    /// With B = N A Pf: V = Pf - (A Pf)'B, and Cov(x[t + 1], x[t]) = A Pf - P[t + 1] B.
    void smooth_covariances(double* carried, bool with_lag, const CovarianceSink& sink, const Poll& poll) const {
        const Scratch& scratch = tape_.scratch;
        const Rows N = square(scratch.N), product = square(scratch.product);
        const Rows V = square(scratch.V), lag = square(scratch.lag_one);
        copy_rows(N, dense(carried, p_), p_, p_);
        Settling settling(p_);
        for (size_t index = tape_.gain_count; index-- > 0;) {
            const Gains& gains = tape_.gains[index];
            const Rows moved = square(gains.moved), Pf = square(gains.filtered);
            settling.restart();
            for (size_t left = gains.steps; left > 0; tape_.pace(poll)) {
                multiply(product, N, moved, p_, p_, width_);
                multiply_symmetric(V, moved.transposed(), product, p_, width_, minus(Pf));
                if (with_lag) multiply(lag, square(gains.predicted), product, p_, p_, width_, minus(moved));
                zero_known_states(V, Pf, p_);
                const size_t count = settling.settled(N) ? left : 1;
                step_back(gains, N, product);
                left -= count;
                sink.take(sink.context, {gains.first + left, count, V.entries, lag.entries, V.stride});
            }
        }
        copy_rows(dense(carried, p_), N, p_, p_);
    }

private:
    Rows square(Rows M) const { return {M.entries, width_ * row_lanes}; }

    /// earlier = A'r, and then for each output, last first: earlier += c (e / F - k'earlier).
    VOXSPAN_INLINE void step_back(const Gains& gains, const double* r, const double* e, double* earlier) const {
        combine(earlier, r, square(tape_.A), p_, width_);
        for (size_t i = gains.outputs; i-- > 0;) {
            const double weight = e[i] * gains.precision[i] - inner_product(gains.k.row(i), earlier, width_);
            add_multiple(earlier, earlier, weight, gains.c.row(i), width_);
        }
    }

    /// N = A'NA, and then for each output, last first: N = (I - ck') N (I - kc') + cc' / F.
    void step_back(const Gains& gains, Rows N, Rows scratch) const {
        multiply(scratch, N, square(tape_.A), p_, p_, width_);
        multiply_symmetric(N, square(tape_.At), scratch, p_, width_);
        double* h = tape_.scratch.h;
        for (size_t i = gains.outputs; i-- > 0;) {
            // That is N - c h' - h c', for h = N k - (k'N k + 1 / F) c / 2.
            const double* c = gains.c.row(i);
            const double* k = gains.k.row(i);
            combine(h, k, N, p_, width_);
            add_multiple(h, h, -(inner_product(k, h, width_) + gains.precision[i]) / 2, c, width_);
            for (size_t v = 0; v < width_; ++v) {
                const Doubles c_part = load<Doubles>(c + v * row_lanes), h_part = load<Doubles>(h + v * row_lanes);
                for (size_t j = 0; j < p_; ++j) N.set(j, v, N.vector(j, v) - c[j] * h_part - h[j] * c_part);
            }
        }
    }

    /// Writes the step of r as a matrix, by applying it to unit vectors, and takes the steps in batches.
    void smooth_tabulated(const Gains& gains, double* r) const {
        const size_t stride = tape_.stride, inputs = stride + gains.outputs;
        const RowBuffer unit(1, inputs), history(Tape::batch + 1, p_);
        const Rows to_earlier = tape_.backward.of(gains, inputs, p_, [&](size_t j, double* row) {
            unit(0, j) = 1;
            step_back(gains, unit.entries, unit.entries + stride, row);
            unit(0, j) = 0;
        });
        for (size_t left = gains.steps; left > 0;) {
            const size_t count = min(Tape::batch, left);
            left -= count;
            const Rows states = tape_.states.from(gains.first + left);
            copy(history.row(count), r, stride);
            multiply_batch(history, states.from(0, stride), to_earlier.from(stride), count, gains.outputs, width_);
            for (size_t s = count; s-- > 0;) {
                combine<Onto::plus>(history.row(s), history.row(s + 1), square(to_earlier), p_, width_);
            }
            multiply_batch(states, history.from(1), square(gains.moved), count, p_, width_, plus(states));
            copy(r, history.row(0), stride);
        }
    }

    Tape& tape_;
    const Width width_;
    const size_t p_;
};

}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA
