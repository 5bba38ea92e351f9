// What the filter records in one segment of a series, and what its passes share.
#pragma once

#include "kernels/statespace/observed.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {

/// All that does not depend on the values observed, for one step or for a run of steps over which it has settled.
/// The outputs present are taken one at a time: number i has the row c_i, the gain k_i and the innovation variance F_i.
struct Gains {
    /// Of p columns. A row of precisions follows them.
    static constexpr size_t rows(size_t p, size_t m) { return 3 * p + 2 * m; }

    size_t first, steps;
    size_t outputs;
    bool degenerate;  ///< some F_i is zero: the model predicts that output exactly
    Rows filtered;    ///< Pf
    Rows moved;       ///< A Pf
    Rows predicted;   ///< A Pf A' + Q
    Rows c, k;
    double* precision;  ///< 1 / F_i, or 0 where F_i is
};

/// The step of one run as a matrix, kept for further series that have the same gains.
class StepTable {
public:
    StepTable() = default;
    ~StepTable() { delete rows_; }
    StepTable(const StepTable&) = delete;
    StepTable& operator=(const StepTable&) = delete;

    /// fill_row(j, row) writes what the step makes of the unit vector j.
    template <class FillRow>
    Rows of(const Gains& run, size_t rows, size_t columns, const FillRow& fill_row) {
        if (run_ != &run) {
            clear();
            rows_ = new RowBuffer(rows, columns);
            for (size_t j = 0; j < rows; ++j) fill_row(j, rows_->row(j));
            run_ = &run;
        }
        return *rows_;
    }

    void clear() {
        delete rows_;
        rows_ = nullptr;
        run_ = nullptr;
    }

private:
    RowBuffer* rows_ = nullptr;
    const Gains* run_ = nullptr;
};

/// What the passes work in: vectors of p numbers and (p, p) matrices, all padded. Each pass sets them afresh.
class Scratch {
    RowBuffer storage_;
    RowSupply rows_{storage_};
    size_t p_;

public:
    explicit Scratch(size_t p) : storage_(5 + 5 * p, p), p_(p) {}

    // The filter's: the predicted mean, P c, and the first predicted covariance.
    double *const a = rows_.take(1).entries, *const g = rows_.take(1).entries;
    const Rows P = rows_.take(p_);
    // The smoother's, in the symbols of smoother.hpp.
    double *const r = rows_.take(1).entries, *const earlier_r = rows_.take(1).entries, *const h = rows_.take(1).entries;
    const Rows N = rows_.take(p_), product = rows_.take(p_), V = rows_.take(p_), lag_one = rows_.take(p_);
};

struct Tape {
    /// Steps that the tabulated recursions take at a time.
    static constexpr size_t batch = 64;

    Tape(const ModelView& view, size_t series_steps)
        : model(view),
          p(view.p),
          m(view.m),
          stride(vectors_for(p) * row_lanes),
          innovations(vectors_for(m) * row_lanes),
          gain_size(Gains::rows(p, m) * stride + innovations),
          step_capacity(min(series_steps, max<size_t>(64, (1 << 19) / (stride + innovations)))),
          gain_capacity(min(step_capacity, max<size_t>(24, (1 << 17) / gain_size))),
          observed(view),
          A(p, p),
          At(p, p),
          Q(p, p),
          z(1, m),
          scratch(p),
          gain_storage(gain_capacity * gain_size),
          step_storage(step_capacity * (stride + innovations)),
          gains(gain_capacity),
          states{step_storage.data(), stride + innovations} {
        copy_rows(A, dense(view.A, p), p, p);
        copy_rows(Q, dense(view.Q, p), p, p);
        for (size_t i = 0; i < p; ++i) {
            for (size_t j = 0; j < p; ++j) At(i, j) = A(j, i);
        }
    }

    void clear() {
        gain_count = 0;
        series = 1;
        forward.clear();
        backward.clear();
    }

    Gains& append_gains(size_t first) {
        RowSupply rows({gain_storage.data() + gain_count * gain_size, stride});
        const Rows filtered = rows.take(p), moved = rows.take(p), predicted = rows.take(p);
        const Rows c = rows.take(m), k = rows.take(m);
        double* const precision = rows.take(1).entries;
        return gains[gain_count++] = {first, 1, observed.count(), false, filtered, moved, predicted, c, k, precision};
    }

    /// Whether a run repays writing its step as one matrix, which costs p + m steps and has about (p + m) m entries.
    bool worth_tabulating(const Gains& run) const {
        return run.steps >= 8 && run.steps * series >= 16 + 2 * (p + m) && !run.degenerate &&
               (observed.correlated() || m <= 32 + 8 * p);
    }

    /// Polls once in some milliseconds of covariance steps.
    void pace(const Poll& poll) {
        effort += p * p * (p + m) + (observed.correlated() ? m * m * (m + p) : 0);
        if (effort < 4'000'000) return;
        effort = 0;
        poll.call(poll.context);
    }

    const ModelView model;
    const size_t p, m;
    const size_t stride, innovations;  ///< p and m, padded
    const size_t gain_size, step_capacity, gain_capacity;
    ObservedOutputs observed;
    const RowBuffer A, At, Q, z;
    const Scratch scratch;
    const Buffer<double> gain_storage, step_storage;
    const Buffer<Gains> gains;
    const Rows states;  ///< a row a step: the mean, then from column `stride` on the innovations
    size_t gain_count = 0, step_count = 0, effort = 0;
    size_t series = 1;  ///< how many have been filtered with these gains
    StepTable forward, backward;
};

/// Tells when a covariance recursion has reached its fixed point, to rounding.
///
/// It compares across 8 and then 9 steps: one step alone hides a slow drift, and one distance alone a cycle.
class Settling {
public:
    explicit Settling(size_t order) : snapshot_(order, order), p_(order) {}

    void restart() {
        age_ = 0;
        near_ = false;
    }

    bool settled(Rows M) {
        ++age_;
        if (near_) {
            near_ = false;
            if (near_snapshot(M)) return true;
        }
        if (age_ % 8 != 4) return false;
        near_ = age_ > 8 && near_snapshot(M);
        if (!near_) copy_rows(snapshot_, M, p_, p_);
        return false;
    }

private:
    bool near_snapshot(Rows M) const {
        for (size_t i = 0; i < p_; ++i) {
            for (size_t j = i + 1; j-- > 0;) {
                const double bound = 1e-12 * __builtin_sqrt(abs(M(i, i))) * __builtin_sqrt(abs(M(j, j)));
                if (!(abs(M(i, j) - snapshot_(i, j)) <= bound)) return false;
            }
        }
        return true;
    }

    RowBuffer snapshot_;
    size_t p_;
    size_t age_ = 0;
    bool near_ = false;
};

/// Where conditioning has left of a variance only rounding, which may be negative, the state is known exactly.
inline void zero_known_states(Rows after, Rows before, size_t order) {
    for (size_t i = 0; i < order; ++i) {
        if (!(after(i, i) <= 1e-14 * before(i, i))) continue;
        for (size_t j = 0; j < order; ++j) after(i, j) = after(j, i) = 0;
    }
}

}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA
