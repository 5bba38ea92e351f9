#include "statespace/expectation.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "platform/parallel.hpp"
#include "statespace/algebra.hpp"
#include "statespace/imputation.hpp"
#include "statespace/opening.hpp"
#include "statespace/recursions.hpp"

namespace voxspan {
namespace {

void add_rows(Matrix& sum, double weight, const double* rows, std::size_t stride) {
    const std::size_t p = sum.rows();
    for (std::size_t i = 0; i < p && weight != 0.0; ++i) {
        double* __restrict out = &sum(i, 0);
        for (std::size_t j = 0; j < p; ++j) out[j] += weight * rows[i * stride + j];
    }
}

/// Sums of the smoothed covariances of one or more trials.
struct CovarianceSums {
    CovarianceSums(std::size_t p, std::size_t m)
        : observed(p, p), unobserved(p, p), first(p, p), last(p, p), lagged(p, p), gaps(p, m) {}

    CovarianceSums& operator+=(const CovarianceSums& other) {
        observed += other.observed;
        unobserved += other.unobserved;
        first += other.first;
        last += other.last;
        lagged += other.lagged;
        gaps.cross += other.gaps.cross;
        gaps.square += other.gaps.square;
        return *this;
    }

    Matrix observed, unobserved;  ///< over the steps with some output, and with none
    Matrix first, last, lagged;
    GapSums gaps;
};

/// The expectations of consecutive trials, on one thread.
class Accumulator {
public:
    Accumulator(const StateSpaceModel& model, const FilterState& start, const Imputation& imputation, bool diagonal_R,
                std::size_t max_steps, const Execution& execution)
        : model_(model),
          start_(start),
          imputation_(imputation),
          execution_(execution),
          diagonal_R_(diagonal_R),
          p_(model.order()),
          m_(model.outputs()),
          recursions_(model, max_steps, execution),
          minus_At_(-1.0 * transposed(model.A)),
          minus_Ct_(-1.0 * transposed(model.C)),
          means_(new double[max_steps * p_]),
          sums_(p_, m_),
          covariances_(p_, m_),
          latest_(p_, m_) {}

    void add(const Matrix& trial) {
        const bool whole = std::none_of(trial.data(), trial.data() + trial.size(), [](double y) { return y != y; });
        Matrix filled = whole ? Matrix() : trial;
        if (whole && recursions_.can_reuse_gains(trial)) {
            sums_.log_likelihood += recursions_.smooth_with_same_gains(trial, start_, means_.get());
        } else {
            latest_ = CovarianceSums(p_, m_);
            const auto reader = [&](const CovarianceRun& run) { add_run(run, trial.rows(), filled); };
            sums_.log_likelihood += recursions_.smooth(trial, start_, means_.get(), true, reader);
        }
        covariances_ += latest_;
        add_start();
        for (std::size_t first = 0; first < trial.rows(); first += chunk) {
            checkpoint(execution_);
            add_transitions(first, std::min(chunk, trial.rows() - 1 - first));
            add_outputs(whole ? trial : filled, first, std::min(chunk, trial.rows() - first));
        }
    }

    /// Adds the covariances' part: Cov(x, w) = Cov(x, x') - V A', and Cov(x, v) = -V C' where nothing is missing.
    Expectations finish() {
        const CovarianceSums& V = covariances_;
        const Matrix all = V.observed + V.unobserved, from = all - V.last;
        const Matrix xw = transposed(V.lagged) + from * minus_At_;
        sums_.transition.zz += from;
        sums_.transition.ze += xw;
        sums_.transition.ee += all - V.first + V.lagged * minus_At_ - model_.A * xw;

        const Matrix xv = V.observed * minus_Ct_ + V.gaps.cross;
        set_block(sums_.output.zz, 0, 0, block(sums_.output.zz, 0, 0, p_, p_) + V.observed);
        set_block(sums_.output.ze, 0, 0, block(sums_.output.ze, 0, 0, p_, m_) + xv);
        sums_.output.ee += V.gaps.square + transposed(V.gaps.cross) * minus_Ct_ - model_.C * xv;
        sums_.start.ee += V.first;
        return std::move(sums_);
    }

private:
    static constexpr std::size_t chunk = 128;

    const double* mean(std::size_t t) const { return means_.get() + t * p_; }

    /// `filled` is the trial if it has gaps, and gets the expected values of those beside an observed output.
    void add_run(const CovarianceRun& run, std::size_t steps, Matrix& filled) {
        const bool ends = run.first + run.count == steps;
        if (run.first == 0) add_rows(latest_.first, 1.0, run.covariance, run.stride);
        if (ends) add_rows(latest_.last, 1.0, run.covariance, run.stride);
        add_rows(latest_.lagged, run.count - ends, run.lag_one, run.stride);
        missing_.clear();
        for (std::size_t i = 0; i < filled.columns(); ++i) {
            if (std::isnan(filled(run.first, i))) missing_.push_back(i);
        }
        add_rows(missing_.size() == m_ ? latest_.unobserved : latest_.observed, run.count, run.covariance, run.stride);
        if (missing_.empty() || missing_.size() == m_) return;
        imputation_.fill(missing_, run, mean(run.first), &filled(run.first, 0), latest_.gaps);
    }

    void add_start() {
        const Matrix deviation = Matrix({mean(0), p_}, p_) - Matrix(model_.initial_mean, p_);
        sums_.start.zz(0, 0) += 1.0;
        sums_.start.ze += deviation;
        add_outer(sums_.start.ee, deviation, deviation);
        ++sums_.start.count;
    }

    void add_transitions(std::size_t first, std::size_t count) {
        Matrix w({mean(first + 1), count * p_}, p_);
        const RowView x{mean(first), p_};
        add_product(w, x, minus_At_);
        add_regression(sums_.transition, x, w, false);
    }

    void add_outputs(const Matrix& y, std::size_t first, std::size_t count) {
        Matrix v(count, m_), z(count, p_ + 1);
        std::size_t unobserved = 0;
        for (std::size_t s = 0; s < count; ++s) {
            const double* values = &y(first + s, 0);
            if (std::isnan(values[0])) {
                ++unobserved;
                continue;
            }
            std::transform(values, values + m_, model_.offset.data(), &v(s, 0), std::minus<>());
            std::copy_n(mean(first + s), p_, &z(s, 0));
            z(s, p_) = 1.0;
        }
        add_product(v, {z.data(), p_ + 1}, minus_Ct_);
        add_regression(sums_.output, {z.data(), p_ + 1}, v, diagonal_R_);
        sums_.output.count -= unobserved;
    }

    static void add_regression(Regression& sums, RowView z, const Matrix& e, bool diagonal) {
        const RowView rows{e.data(), e.columns()};
        add_cross_product(sums.zz, z, z, e.rows());
        add_cross_product(sums.ze, z, rows, e.rows());
        sums.count += e.rows();
        if (!diagonal) return add_cross_product(sums.ee, rows, rows, e.rows());
        std::vector<double> squares(e.columns());
        for (std::size_t s = 0; s < e.rows(); ++s) {
            for (std::size_t i = 0; i < e.columns(); ++i) squares[i] += e(s, i) * e(s, i);
        }
        for (std::size_t i = 0; i < e.columns(); ++i) sums.ee(i, i) += squares[i];
    }

    const StateSpaceModel& model_;
    const FilterState& start_;
    const Imputation& imputation_;
    const Execution& execution_;
    bool diagonal_R_;
    std::size_t p_, m_;
    Recursions recursions_;
    Matrix minus_At_, minus_Ct_;
    std::unique_ptr<double[]> means_;
    Expectations sums_;
    CovarianceSums covariances_;
    CovarianceSums latest_;  // of the last trial, which the next may share
    std::vector<std::size_t> missing_;
};

/// Where each task's trials start, and the last one's end. A task is large enough to repay a thread.
std::vector<std::size_t> task_boundaries(const StandardTrials& trials) {
    std::vector<std::size_t> boundaries{0};
    std::size_t steps = 0;
    for (std::size_t k = 0; k < trials.size(); ++k) {
        steps += trials[k].rows() + 20;
        if (steps < 2500 && k + 1 < trials.size()) continue;
        boundaries.push_back(k + 1);
        steps = 0;
    }
    return boundaries;
}

}  // namespace

Regression& Regression::operator+=(const Regression& other) {
    zz += other.zz;
    ze += other.ze;
    ee += other.ee;
    count += other.count;
    return *this;
}

Expectations& Expectations::operator+=(const Expectations& other) {
    transition += other.transition;
    output += other.output;
    start += other.start;
    log_likelihood += other.log_likelihood;
    return *this;
}

Expectations expect(const StateSpaceModel& model, const StandardTrials& trials, bool diagonal_R,
                    const Execution& execution) {
    const FilterState start = initial_state(model);
    const Imputation imputation(model, diagonal_R);
    const std::vector<std::size_t> boundaries = task_boundaries(trials);
    Expectations total(model.order(), model.outputs());
    parallel_for_ordered(boundaries.size() - 1, execution, [&](std::size_t task, const Execution& inner) {
        const Span<const Matrix> own(&trials[boundaries[task]], boundaries[task + 1] - boundaries[task]);
        std::size_t longest = 0;
        for (const Matrix& trial : own) longest = std::max(longest, trial.rows());
        Accumulator accumulator(model, start, imputation, diagonal_R, longest, inner);
        for (const Matrix& trial : own) accumulator.add(trial);
        return [&total, sums = accumulator.finish()] { total += sums; };
    });
    return total;
}

}  // namespace voxspan
