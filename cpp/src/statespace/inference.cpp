// The public calls that estimate states: their checks, and where their results go.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "platform/parallel.hpp"
#include "statespace/checks.hpp"
#include "statespace/factors.hpp"
#include "statespace/opening.hpp"
#include "statespace/recursions.hpp"

namespace voxspan {
namespace {

std::size_t check_call(const StateSpaceModel& model, Series y, const EstimateSpans& out) {
    const std::size_t p = model.order(), steps = check_series(y, model.outputs(), {"y"});
    const auto check_size = [](Span<double> span, const char* name, std::size_t size) {
        require(span.empty() || span.size() == size, name, " must have room for ", size, " values, not ", span.size());
    };
    check_size(out.means, "means", steps * p);
    check_size(out.covariances, "covariances", steps * p * p);
    check_size(out.lag_one_covariances, "lag_one_covariances", steps > 0 ? (steps - 1) * p * p : 0);
    return steps;
}

/// Writes one matrix to the steps of a run that `out` has room for.
void repeat(const CovarianceRun& run, const double* matrix, std::size_t p, Span<double> out) {
    const Span<double> steps = out.slice(run.first * p * p, run.count * p * p);
    if (steps.empty()) return;
    if (run.stride == p) {
        std::copy_n(matrix, p * p, steps.data());
    } else {
        for (std::size_t i = 0; i < p; ++i) std::copy_n(matrix + i * run.stride, p, &steps[i * p]);
    }
    // Long copies are the fastest, so long as their source stays in the cache.
    const std::size_t longest = p * p * pieces(2048, p * p);
    for (std::size_t done = p * p; done < steps.size();) {
        const std::size_t count = std::min({done, longest, steps.size() - done});
        std::memcpy(&steps[done], steps.data(), count * sizeof(double));
        done += count;
    }
}

CovarianceReader writer(const StateSpaceModel& model, const EstimateSpans& out) {
    if (out.covariances.empty() && out.lag_one_covariances.empty()) return {};
    // Exact outputs leave covariances that are singular or all rounding, and so may have negative eigenvalues.
    const bool exact = !is_positive_definite(model.R, -1e-12, diagonal_of(model.R));
    return [out, exact, p = model.order()](const CovarianceRun& run) {
        repeat(run, run.lag_one, p, out.lag_one_covariances);
        if (!exact) return repeat(run, run.covariance, p, out.covariances);
        const Matrix V = semidefinite(compact(run.covariance, run.stride, p));
        repeat({run.first, run.count, nullptr, nullptr, p}, V.data(), p, out.covariances);
    };
}

/// Nothing can be conditioned on what cannot happen.
double require_possible(double log_likelihood) {
    require(log_likelihood > -HUGE_VAL,
            "y is impossible under the model, which predicts an output exactly and wrongly; R needs some noise there");
    return log_likelihood;
}

/// With exact outputs and gaps, a smoothed state can hang on variances that are mostly rounding. Smoothing in other
/// units rounds differently, which shows that: the means must then agree to a small share of their deviations.
void require_reproducible(StateSpaceModel model, Series y, const double* means, double unit,
                          const Execution& execution) {
    constexpr double share = 0.01, least_variance = 1e-10;  // the last, of the means' mean square
    const std::size_t p = model.order(), steps = y.size() / model.outputs();
    std::vector<double> other_y(y.begin(), y.end()), other(steps * p);
    for (auto* values : {&other_y, &model.initial_mean, &model.offset}) {
        for (double& value : *values) value *= unit;
    }
    for (Matrix* covariance : {&model.Q, &model.R, &model.initial_covariance}) *covariance = unit * unit * *covariance;
    const double floor = least_variance * sum_of_products(means, means, steps * p) / double(steps * p);
    const CovarianceReader compare = [&](const CovarianceRun& run) {
        for (std::size_t k = run.first * p; k < (run.first + run.count) * p; ++k) {
            const double variance = std::max(run.covariance[k % p * (run.stride + 1)], 0.0) / (unit * unit) + floor;
            require(std::abs(other[k] / unit - means[k]) <= share * std::sqrt(variance),
                    "rounding decides the smoothed state at step ", k / p,
                    ", since y has gaps and the model has fewer sources of noise than outputs; R needs some noise");
        }
    };
    Recursions(model, steps, execution).smooth(other_y, initial_state(model), other.data(), false, compare);
}

double* means_or_null(const EstimateSpans& out) { return out.means.empty() ? nullptr : out.means.data(); }

Estimates allocate(const StateSpaceModel& model, Series y, Detail detail) {
    validate(model);
    const std::size_t p = model.order(), steps = y.size() / model.outputs();
    return {Matrix(steps, p), Matrix(detail == Detail::means ? 0 : steps * p, p),
            Matrix(detail == Detail::lag_one && steps > 0 ? (steps - 1) * p : 0, p)};
}

EstimateSpans spans_of(Estimates& estimates) {
    return {estimates.means, estimates.covariances, estimates.lag_one_covariances};
}

}  // namespace

double filter(const StateSpaceModel& model, Series y, const EstimateSpans& out, const Execution& execution) {
    return KalmanFilter(model).push(y, out, execution);
}

Estimates filter(const StateSpaceModel& model, Series y, Detail detail, const Execution& execution) {
    Estimates estimates = allocate(model, y, detail);
    estimates.log_likelihood = filter(model, y, spans_of(estimates), execution);
    return estimates;
}

double smooth(const StateSpaceModel& model, Series y, const EstimateSpans& out, const Execution& execution) {
    validate(model);
    const std::size_t steps = check_call(model, y, out);
    std::vector<double> unwanted(out.means.empty() ? steps * model.order() : 0);
    double* means = out.means.empty() ? unwanted.data() : out.means.data();
    Recursions recursions(model, steps, execution);
    const FilterState start = initial_state(model);
    const double log_likelihood =
        require_possible(recursions.smooth(y, start, means, !out.lag_one_covariances.empty(), writer(model, out)));
    if (start.rounding.size() > 0 && !is_finite(y)) {
        for (const double unit : {0.7, 1.3}) require_reproducible(model, y, means, unit, execution);
    }
    return log_likelihood;
}

Estimates smooth(const StateSpaceModel& model, Series y, Detail detail, const Execution& execution) {
    Estimates estimates = allocate(model, y, detail);
    estimates.log_likelihood = smooth(model, y, spans_of(estimates), execution);
    return estimates;
}

double log_likelihood(const StateSpaceModel& model, Series y, const Execution& execution) {
    return filter(model, y, EstimateSpans{}, execution);
}

KalmanFilter::KalmanFilter(StateSpaceModel model) : model_(std::move(model)) {
    validate(model_);
    state_ = initial_state(model_);
}

KalmanFilter::KalmanFilter(StateSpaceModel model, FilterState state)
    : model_(std::move(model)), state_(std::move(state)) {
    validate(model_);
    const std::size_t p = model_.order();
    require(state_.mean.size() == p && state_.covariance.rows() == p && state_.covariance.columns() == p &&
                state_.vague.rows() == p && (state_.rounding.size() == 0 || state_.rounding.size() == 2 * p * p),
            "state must come from a filter of order ", p);
}

double KalmanFilter::push(Series y, const EstimateSpans& out, const Execution& execution) {
    const std::size_t steps = check_call(model_, y, out);
    require(out.lag_one_covariances.empty(), "only smoothing gives lag-one covariances");
    FilterState state = state_;
    Recursions(model_, steps, execution).filter(y, state, means_or_null(out), writer(model_, out));
    if (!out.means.empty() || !out.covariances.empty()) require_possible(state.log_likelihood);
    state_ = std::move(state);
    return state_.log_likelihood;
}

// A forecast is what the filter makes of steps that are all missing.
Forecast KalmanFilter::forecast(std::size_t steps, const Execution& execution) const {
    require_determined(model_, state_);
    const std::size_t p = model_.order(), m = model_.outputs();
    require(steps <= (std::size_t{1} << 40) / (p * p + m * m), "steps is too large: ", steps);
    const std::vector<double> unseen(steps * m, NAN);
    Forecast result{Matrix(steps, m), Matrix(steps * m, m), allocate(model_, unseen, Detail::covariances)};
    result.states.log_likelihood = KalmanFilter(*this).push(unseen, spans_of(result.states), execution);
    for (std::size_t t = 0; t < steps; ++t) {
        checkpoint(execution);
        std::copy_n(model_.offset.data(), m, &result.means(t, 0));
        const Matrix P = block(result.states.covariances, t * p, 0, p, p);
        set_block(result.covariances, t * m, 0, symmetrized(congruence(model_.C, P) + model_.R));
    }
    add_product(result.means, {result.states.means.data(), p}, transposed(model_.C));
    return result;
}

}  // namespace voxspan
