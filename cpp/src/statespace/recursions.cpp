#include "statespace/recursions.hpp"

#include <algorithm>
#include <cmath>

#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "platform/require.hpp"
#include "statespace/factors.hpp"
#include "statespace/opening.hpp"

namespace voxspan {
namespace {

/// Passes a segment's runs on, counted from the start of the series.
struct ShiftedReader {
    const CovarianceReader& reader;
    std::size_t first;

    kernels::statespace::CovarianceSink sink() {
        const auto take = [](void* context, const CovarianceRun& run) {
            const auto& self = *static_cast<ShiftedReader*>(context);
            self.reader({self.first + run.first, run.count, run.covariance, run.lag_one, run.stride});
        };
        return {take, this};
    }
};

void require_in_range(bool finite, std::size_t step) {
    require(finite, "the estimates overflow by step ", step,
            ": A has an unstable state that y does not hold in check, or the model's scale is far from that of y");
}

void require_in_range(const FilterState& state, std::size_t step) {
    require_in_range(is_finite(state.mean) && is_finite(state.covariance) && std::isfinite(squared_norm(state.vague)) &&
                         !std::isnan(state.log_likelihood),
                     step);
}

/// The series from step `first` on starts in `state`.
struct Segment {
    std::size_t first;
    FilterState state;
};

/// How large the terms are that cancel in each variance of P - P N P, if no N so far had a diagonal above `peaks`.
Matrix cancelled_terms(const Matrix& P, const std::vector<double>& peaks) {
    Matrix terms(P.rows(), P.rows());
    for (std::size_t i = 0; i < P.rows(); ++i) {
        double sum = 0.0;
        for (std::size_t j = 0; j < P.rows(); ++j) sum += std::abs(P(i, j)) * std::sqrt(std::abs(peaks[j]));
        terms(i, i) = P(i, i) + sum * sum;
    }
    return terms;
}

}  // namespace

kernels::Poll poll_of(const Execution& execution) {
    return {[](const void* context) { checkpoint(*static_cast<const Execution*>(context)); }, &execution};
}

Recursions::Recursions(const StateSpaceModel& model, std::size_t max_steps, const Execution& execution)
    : model_(model),
      execution_(execution),
      kernel_(dispatch<kernels::statespace::Kalman>()),
      tape_(kernel_.create({model.order(), model.outputs(), model.A.data(), model.C.data(), model.Q.data(),
                            model.R.data(), model.offset.data()},
                           max_steps),
            kernel_.destroy) {}

std::size_t Recursions::filter_segment(Series y, std::size_t first, FilterState& state) {
    checkpoint(execution_);
    const std::size_t m = model_.outputs();
    on_tape_ = {};
    const std::size_t steps = kernel_.filter(
        tape_.get(), &y[first * m], y.size() / m - first, state.mean.data(), state.covariance.data(),
        state.rounding.size() > 0 ? state.rounding.data() : nullptr, &state.log_likelihood, poll_of(execution_));
    require_in_range(state, first + steps);
    return steps;
}

void Recursions::filter(Series y, FilterState& state, double* means, const CovarianceReader& reader) {
    const std::size_t p = model_.order(), m = model_.outputs(), steps = y.size() / m;
    std::size_t t = 0;
    for (; t < steps && state.opening > 0; ++t) {
        checkpoint(execution_);
        observe(model_, &y[t * m], state, execution_);
        if (means) std::copy_n(state.mean.data(), p, means + t * p);
        if (reader) reader({t, 1, whole_covariance(model_, state).data(), nullptr, p});
        predict(model_, state);
        require_in_range(state, t);
    }
    while (t < steps) {
        const std::size_t count = filter_segment(y, t, state);
        if (means) kernel_.read_means(tape_.get(), means + t * p);
        if (reader) kernel_.read_filtered_covariances(tape_.get(), ShiftedReader{reader, t}.sink());
        t += count;
    }
}

// Only the start of each segment is kept, and the way back filters it again. That costs less than the page faults of
// keeping every gain would.
double Recursions::smooth(Series y, const FilterState& start, double* means, bool lag_one,
                          const CovarianceReader& reader) {
    const std::size_t p = model_.order(), m = model_.outputs(), steps = y.size() / m;
    FilterState state = start;
    std::vector<OpeningStep> opening;
    std::vector<Segment> segments;
    on_tape_ = {};
    for (std::size_t t = 0; t < steps && state.opening > 0; ++t) {
        checkpoint(execution_);
        const FilterState predicted = state;
        observe(model_, &y[t * m], state, execution_);
        opening.push_back({predicted, state});
        predict(model_, state);
        require_in_range(state, t);
    }
    for (std::size_t t = opening.size(); t < steps; t += filter_segment(y, t, state)) segments.push_back({t, state});

    std::vector<double> r(p);
    Matrix N(p, p);
    for (std::size_t k = segments.size(); k-- > 0;) {
        const std::size_t first = segments[k].first;
        if (FilterState again = segments[k].state; k + 1 < segments.size()) filter_segment(y, first, again);
        kernel_.smooth_means(tape_.get(), r.data());
        kernel_.read_means(tape_.get(), means + first * p);
        if (reader) {
            kernel_.smooth_covariances(tape_.get(), N.data(), lag_one, ShiftedReader{reader, first}.sink(),
                                       poll_of(execution_));
        }
        require_in_range(is_finite(r) && is_finite(N), first);
    }
    if (opening.empty() && segments.size() == 1) on_tape_ = y;
    if (!opening.empty())
        smooth_opening(y, opening, segments.empty() ? state : segments.front().state, r, N, means, reader);
    return state.log_likelihood;
}

// A covariance can be had in two ways. The kernel's loses digits to a wide P. That of Rauch, Tung and Striebel does
// not, but where Q is small it runs A backwards, which magnifies the error that it starts with. Each step takes the
// one whose error, estimated in units of rounding, is less.
void Recursions::smooth_opening(Series y, const std::vector<OpeningStep>& opening, const FilterState& after,
                                const std::vector<double>& r, Matrix N, double* means, const CovarianceReader& reader) {
    const std::size_t p = model_.order(), m = model_.outputs();
    require_determined(model_, after);
    const Matrix P = whole_covariance(model_, after);
    SmoothedStep step{column(after.mean) + P * column(r), P - congruence(P, N), {}, {}};
    std::vector<double> peaks = diagonal_of(N);
    Matrix error = cancelled_terms(P, peaks);
    for (std::size_t t = opening.size(); t-- > 0;) {
        const auto& [predicted, filtered] = opening[t];
        const Matrix Pf = whole_covariance(model_, filtered);
        if ((t + 1) * m < y.size()) {
            step = smooth_step(model_, filtered, step, execution_);
        } else {
            require_determined(model_, filtered);
            step = {column(filtered.mean), Pf, Matrix(p, p), Matrix(p, p)};
        }
        std::copy_n(step.mean.data(), p, means + t * p);
        if (!reader) continue;
        error = congruence(step.gain, error) + diagonal_matrix(diagonal_of(step.covariance));
        FilterState plain{predicted.mean,    whole_covariance(model_, predicted), Matrix(p, 0), 0, 0.0,
                          predicted.rounding};
        if (is_finite(plain.covariance)) {
            const Matrix kernel_error = cancelled_terms(Pf, peaks) + diagonal_matrix(diagonal_of(plain.covariance));
            const CovarianceReader take_if_better = [&](const CovarianceRun& run) {
                if (!(trace(kernel_error) < trace(error))) return;
                step.covariance = compact(run.covariance, run.stride, p);
                step.lag_one = compact(run.lag_one, run.stride, p);
                error = kernel_error;
            };
            filter_segment(y.slice(0, (t + 1) * m), t, plain);
            kernel_.smooth_covariances(tape_.get(), N.data(), true, ShiftedReader{take_if_better, t}.sink(),
                                       poll_of(execution_));
            for (std::size_t i = 0; i < p; ++i) peaks[i] = std::max(peaks[i], std::abs(N(i, i)));
        }
        reader({t, 1, semidefinite(step.covariance).data(), step.lag_one.data(), p});
    }
}

bool Recursions::can_reuse_gains(Series y) const {
    const auto same_gap = [](double a, double b) { return std::isnan(a) == std::isnan(b); };
    return !y.empty() && std::equal(y.begin(), y.end(), on_tape_.begin(), on_tape_.end(), same_gap);
}

double Recursions::smooth_with_same_gains(Series y, const FilterState& start, double* means) {
    checkpoint(execution_);
    std::vector<double> mean = start.mean, r(model_.order());
    double log_likelihood = 0.0;
    kernel_.refilter(tape_.get(), y.data(), mean.data(), &log_likelihood);
    kernel_.smooth_means(tape_.get(), r.data());
    kernel_.read_means(tape_.get(), means);
    return log_likelihood;
}

}  // namespace voxspan
