// The Kalman filter, taking the outputs one at a time (Durbin and Koopman, section 6.4).
#pragma once

#include "kernels/statespace/rounding.hpp"
#include "kernels/statespace/tape.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {

/// `Width` counts the vectors in a row of p numbers.
template <class Width>
class Filter {
public:
    Filter(Tape& tape, Width width, const double* mean)
        : tape_(tape), width_(width), p_(tape.p), m_(tape.m), a_(tape.scratch.a), g_(tape.scratch.g) {
        fill(a_, tape.stride, 0.0);
        copy(a_, mean, p_);
    }

    void run(const double* y, size_t steps, double* covariance, double* rounding, const Poll& poll) {
        Rows P = tape_.scratch.P;
        copy_rows(P, dense(covariance, p_), p_, p_);
        Settling settling(p_), rounding_settling(rounding ? p_ : 0);
        const Buffer<double> rounding_scratch(rounding ? p_ * p_ : 0);
        const Rounding errors{p_, rounding, rounding ? rounding + p_ * p_ : nullptr, rounding_scratch.data()};
        steps = min(steps, tape_.step_capacity);
        size_t t = 0;
        for (tape_.clear(); t < steps && tape_.gain_count < tape_.gain_capacity; tape_.pace(poll)) {
            if (!tape_.observed.matches(y + t * m_)) {
                tape_.observed.select(y + t * m_);
                settling.restart();
                rounding_settling.restart();
            }
            Gains& gains = tape_.append_gains(t);
            condition_covariance(gains, P, errors);
            P = predict_covariance(gains);
            bool settled = settling.settled(P);
            if (rounding) {
                predict_rounding(errors, tape_.model.A, P);
                settled &= rounding_settling.settled(dense(errors.E, p_)) || !gains.degenerate;
            }
            if (settled) gains.steps = tape_.observed.count_matching(y + t * m_, steps - t);
            filter_means(gains, y);
            t += gains.steps;
        }
        tape_.step_count = t;
        copy_rows(dense(covariance, p_), P, p_, p_);
    }

    void rerun(const double* y) {
        ++tape_.series;
        for (size_t index = 0; index < tape_.gain_count; ++index) {
            const Gains& gains = tape_.gains[index];
            if (!tape_.observed.matches(y + gains.first * m_)) tape_.observed.select(y + gains.first * m_);
            filter_means(gains, y);
        }
    }

    void finish(double* mean, double* log_likelihood) const {
        copy(mean, a_, p_);
        *log_likelihood -= (deviance_ - __builtin_log(precision_product_)) / 2;
    }

private:
    /// Restates a stride as a constant where the width is one.
    Rows square(Rows M) const { return {M.entries, width_ * row_lanes}; }

    /// For each output: F = c'Pc + noise, k = Pc / F, P -= F k k'.
    void condition_covariance(Gains& gains, Rows predicted, const Rounding& errors) {
        const Rows Pf = square(gains.filtered);
        Rows P = square(predicted);
        if (gains.outputs == 0) copy_rows(Pf, P, p_, Pf.stride);
        fill(gains.precision, tape_.innovations, 0.0);
        for (size_t i = 0; i < gains.outputs; ++i, P = Pf) {
            const double* c = tape_.observed.row(i);
            const double noise = tape_.observed.noise(i);
            double* k = gains.k.row(i);
            copy_rows(gains.c.from(i), dense(c, 0), 1, Pf.stride);
            combine(g_, c, P, p_, width_);
            const double F = max(inner_product(c, g_, width_), 0.0) + noise;
            const bool informative =
                noise > 0 || (F > 1e-12 * variance_scale(c, predicted) && (!errors.E || is_significant(errors, c, F)));
            gains.degenerate |= !informative;
            gains.precision[i] = informative ? 1 / F : 0;
            scale(k, gains.precision[i], g_, width_);
            if (errors.E && informative) condition_rounding(errors, c, k, P);
            subtract_outer(Pf, P, g_, k, p_, width_);
            if (errors.E && !informative) correct_rounding(errors, c, k, Pf);
        }
        if (errors.E) zero_insignificant_states(errors, Pf);
        zero_known_states(Pf, predicted, p_);
    }

    /// What c'Pc would be without cancellation.
    double variance_scale(const double* c, Rows P) const {
        double sum = 0;
        for (size_t j = 0; j < p_; ++j) sum += c[j] * c[j] * abs(P(j, j));
        return sum;
    }

    /// P = A Pf A' + Q
    Rows predict_covariance(const Gains& gains) const {
        const Rows moved = square(gains.moved), P = square(gains.predicted);
        multiply(moved, square(tape_.A), square(gains.filtered), p_, p_, width_);
        multiply_symmetric(P, moved, square(tape_.At), p_, width_, plus(square(tape_.Q)));
        return P;
    }

    void filter_means(const Gains& gains, const double* y) {
        add_log_determinant(gains);
        if (tape_.worth_tabulating(gains)) return filter_tabulated(gains, y);
        for (size_t t = gains.first; t < gains.first + gains.steps; ++t) {
            double* state = tape_.states.row(t);
            centre(tape_.z.entries, y + t * m_);
            step(gains, a_, state, a_);
            const double* e = state + tape_.stride;
            for (size_t i = 0; i < gains.outputs; ++i) deviance_ += e[i] * gains.precision[i] * e[i];
            if (gains.degenerate) check_exact_outputs(gains, state, y + t * m_);
        }
    }

    /// z = y - offset, over the outputs present.
    void centre(double* __restrict z, const double* __restrict y) const {
        const double* offset = tape_.model.offset;
        const ObservedOutputs& observed = tape_.observed;
        if (observed.count() == m_) {
            for (size_t i = 0; i < m_; ++i) z[i] = y[i] - offset[i];
        } else {
            for (size_t i = 0; i < observed.count(); ++i) z[i] = y[observed.output(i)] - offset[observed.output(i)];
        }
    }

    /// For each output: e = z - c'x, x += k e. Then next = A x. It is linear in a and the tape's z.
    VOXSPAN_INLINE void step(const Gains& gains, const double* a, double* state, double* next) const {
        double* z = tape_.z.entries;
        double* e = state + tape_.stride;
        tape_.observed.decorrelate(z);
        copy_rows(dense(state, 0), dense(a, 0), 1, width_ * row_lanes);
        for (size_t i = 0; i < gains.outputs; ++i) {
            e[i] = z[i] - inner_product(gains.c.row(i), state, width_);
            add_multiple(state, state, e[i], gains.k.row(i), width_);
        }
        combine(next, state, square(tape_.At), p_, width_);
    }

    /// Writes `step` as matrices, by applying it to unit vectors. All but a p by p recursion then goes in batches.
    void filter_tabulated(const Gains& gains, const double* y) {
        const size_t stride = tape_.stride, inputs = stride + gains.outputs;
        const size_t state_width = width_ + vectors_for(gains.outputs);
        const RowBuffer in(Tape::batch + 1, inputs);
        const Rows to_next = tape_.forward.of(gains, inputs, stride + tape_.states.stride, [&](size_t j, double* row) {
            in(0, j) = 1;
            copy(tape_.z.entries, in.row(0) + stride, gains.outputs);
            step(gains, in.row(0), row + stride, row);
            in(0, j) = 0;
        });
        const Rows to_state = to_next.from(0, stride);
        for (size_t t = gains.first, end = t + gains.steps; t < end; t += Tape::batch) {
            const size_t count = min(Tape::batch, end - t);
            copy(in.row(0), a_, stride);
            for (size_t s = 0; s < count; ++s) centre(in.row(s) + stride, y + (t + s) * m_);
            multiply_batch(in.from(1), in.from(0, stride), to_next.from(stride), count, gains.outputs, width_);
            for (size_t s = 0; s < count; ++s) {
                combine<Onto::plus>(in.row(s + 1), in.row(s), to_next, p_, width_);
            }
            multiply_batch(tape_.states.from(t), in, to_state, count, inputs, state_width);
            add_weighted_squares(gains, tape_.states.from(t, stride), count);
            copy(a_, in.row(count), stride);
        }
    }

    void add_weighted_squares(const Gains& gains, Rows e, size_t count) {
        Doubles sum{};
        for (size_t v = 0; v < vectors_for(gains.outputs); ++v) {
            const Doubles precision = load<Doubles>(gains.precision + v * row_lanes);
            for (size_t s = 0; s < count; ++s) sum += e.vector(s, v) * precision * e.vector(s, v);
        }
        deviance_ += sum_lanes(sum);
    }

    /// Adds log 2 pi F for each output and step. Single steps share a logarithm while their product stays in range.
    void add_log_determinant(const Gains& gains) {
        for (size_t i = 0; i < gains.outputs; ++i) {
            const double precision = gains.precision[i];
            if (precision == 0) continue;
            const double product = precision_product_ * precision;
            const bool shared = gains.steps == 1 && product > 1e-200 && product < 1e200;
            if (shared) {
                precision_product_ = product;
                deviance_ += log_two_pi;
            } else {
                deviance_ += gains.steps * (log_two_pi - __builtin_log(precision)) - __builtin_log(precision_product_);
                precision_product_ = 1;
            }
        }
    }

    /// Data that contradict an exact prediction have likelihood zero.
    void check_exact_outputs(const Gains& gains, const double* state, const double* y) {
        const double state_norm = __builtin_sqrt(inner_product(state, state, width_));
        for (size_t i = 0; i < gains.outputs; ++i) {
            const double* c = gains.c.row(i);
            const double size =
                abs(y[tape_.observed.output(i)]) + state_norm * __builtin_sqrt(inner_product(c, c, width_));
            if (gains.precision[i] == 0 && abs(state[tape_.stride + i]) > 1e-5 * size) deviance_ = __builtin_inf();
        }
    }

    Tape& tape_;
    const Width width_;
    const size_t p_, m_;
    double* const a_;  // the predicted mean
    double* const g_;
    double deviance_ = 0;  // -2 log-likelihood, but for the precisions in the product
    double precision_product_ = 1;
};

}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA
