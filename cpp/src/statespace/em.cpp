#include "statespace/em.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/require.hpp"
#include "statespace/checks.hpp"
#include "statespace/expectation.hpp"
#include "statespace/factors.hpp"
#include "statespace/identify.hpp"
#include "statespace/starts.hpp"

namespace voxspan {
namespace {

/// For each observed value. A smaller change in the log-likelihood may be rounding.
constexpr double least_significant_gain = 1e-10;

/// As a share of one channel's variance.
constexpr double faint_signal = 1e-3;

/// A variance can be small enough to make EM creep, yet not so small that EM stops.
constexpr std::size_t iterations_between_lifts = 100;

/// The covariances that a noise may have: diagonal or not, and at least floor diag(variances).
struct NoiseFamily {
    bool diagonal;
    double floor;
    std::vector<double> variances;

    /// The member under which noise of sample covariance S is most likely.
    Matrix nearest(const Matrix& S) const {
        if (diagonal) {
            std::vector<double> entries = diagonal_of(S);
            for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = std::max(entries[i], floor * variances[i]);
            return diagonal_matrix(entries);
        }
        const Matrix symmetric = symmetrized(S);
        if (!is_finite(S) || is_positive_definite(symmetric, -floor, variances)) return symmetric;
        std::vector<double> roots(variances.size()), inverses(variances.size());
        for (std::size_t i = 0; i < roots.size(); ++i) {
            roots[i] = std::sqrt(variances[i]);
            inverses[i] = 1 / roots[i];
        }
        return scaled(roots, raise_eigenvalues(scaled(inverses, symmetric, inverses), floor), roots);
    }
};

/// The least-squares change to the coefficients, and the covariance of the noise that is left.
struct Update {
    /// Only the `count` regressors from `first` on are free.
    Update(const Regression& sums, std::size_t first, std::size_t count) : change(sums.ee.rows(), sums.zz.rows()) {
        const Matrix ze = block(sums.ze, first, 0, count, sums.ze.columns());
        const Matrix free = transposed(solve_positive(block(sums.zz, first, first, count, count), ze));
        set_block(change, 0, first, free);
        covariance = (1.0 / sums.count) * (sums.ee - free * ze);
    }

    Matrix change, covariance;
};

std::vector<double> plus(const std::vector<double>& x, const Matrix& change) { return entries_of(column(x) + change); }

/// The variance of each smoothed state over time.
std::vector<double> state_variances(const Regression& output) {
    const std::size_t p = output.zz.rows() - 1;
    std::vector<double> variances(p);
    for (std::size_t i = 0; i < p; ++i) {
        const double mean = output.zz(i, p) / output.count, square = output.zz(i, i) / output.count;
        variances[i] = std::max(square - mean * mean, 1e-16 * square + 1e-280);
    }
    return variances;
}

class Em {
public:
    Em(const Standardized& data, StateSpaceModel start, const FitOptions& options, const Execution& execution)
        : trials_(data.trials),
          execution_(execution),
          held_(options.fixed),
          Q_family_{options.diagonal_Q, options.variance_floor, std::vector<double>(start.order())},
          R_family_{options.diagonal_R, options.variance_floor, std::vector<double>(start.outputs(), 1.0)},
          model_(std::move(start)),
          sums_(model_.order(), model_.outputs()) {
        held_.offset |= !options.offset;
        held_.initial_mean |= model_.diffuse;
        held_.initial_covariance |= model_.diffuse || trials_.size() <= model_.order();
        // The likelihood can only be kept from falling if the start belongs to the family that is searched.
        if (!held_.R) model_.R = R_family_.nearest(model_.R);
        if (!held_.Q && Q_family_.diagonal) model_.Q = Q_family_.nearest(model_.Q);
        sums_ = expectations(model_);
        require(std::isfinite(sums_.log_likelihood), "y is impossible under the starting model; give it more noise");
        Q_family_.variances = state_variances(sums_.output);
        if (held_.Q || is_positive_definite(model_.Q, -Q_family_.floor, Q_family_.variances)) return;
        model_.Q = Q_family_.nearest(model_.Q);
        sums_ = expectations(model_);
    }

    const StateSpaceModel& model() const { return model_; }
    double log_likelihood() const { return sums_.log_likelihood; }

    /// Takes an iteration unless it would lower the likelihood, and returns the change that it brings.
    double iterate() {
        StateSpaceModel next;
        return succeeds([&] { next = maximized(); }) ? take_if_gaining(std::move(next), 0.0) : -HUGE_VAL;
    }

    /// EM changes a variance by an amount that goes as its square, so one that is far too small seems to have
    /// converged. This tries higher variances for the outputs' noise, the states' noise and the signal C x, and
    /// returns the gain from those that it takes.
    double lift_small_variances(double least_gain) {
        const double before = log_likelihood();
        if (!held_.R) lift(&StateSpaceModel::R, R_family_, least_gain);
        if (!held_.Q) lift(&StateSpaceModel::Q, {Q_family_.diagonal, 0.0, state_variances(sums_.output)}, least_gain);
        if (!held_.C) lift_signal(least_gain);
        return log_likelihood() - before;
    }

private:
    void lift(Matrix StateSpaceModel::* noise, NoiseFamily family, double least_gain) {
        for (const double floor : {1e-8, 1e-6, 1e-4, 1e-3, 1e-2, 1e-1, 1.0}) {
            if (is_positive_definite(model_.*noise, -floor, family.variances)) continue;
            family.floor = floor;
            StateSpaceModel next = model_;
            next.*noise = family.nearest(model_.*noise);
            // Past the maximum, a higher floor only loses more.
            if (take_if_gaining(std::move(next), least_gain) < -1.0) return;
        }
    }

    void lift_signal(double least_gain) {
        const double variance = trace(congruence(model_.C, diagonal_matrix(state_variances(sums_.output))));
        if (!(variance > 0.0 && variance < faint_signal)) return;
        StateSpaceModel next = model_;
        next.C = std::sqrt(faint_signal / variance) * model_.C;
        take_if_gaining(std::move(next), least_gain);
    }

    /// Returns the change in the likelihood that `next` brings, whether or not it is enough.
    double take_if_gaining(StateSpaceModel next, double least_gain) {
        for (const Matrix* part : {&next.A, &next.C, &next.Q, &next.R, &next.initial_covariance}) {
            if (!is_finite(*part)) return -HUGE_VAL;
        }
        Expectations sums(0, 0);
        if (!succeeds([&] { sums = expectations(next); })) return -HUGE_VAL;
        const double gain = sums.log_likelihood - sums_.log_likelihood;
        if (gain >= least_gain) {
            model_ = std::move(next);
            sums_ = std::move(sums);
        }
        return gain;
    }

    Expectations expectations(const StateSpaceModel& model) const {
        return expect(model, trials_, (R_family_.diagonal || held_.R) && is_diagonal(model.R), execution_);
    }

    /// The M-step: three regressions.
    StateSpaceModel maximized() const {
        const std::size_t p = model_.order(), m = model_.outputs();
        StateSpaceModel next = model_;
        const Update transition(sums_.transition, 0, held_.A ? 0 : p);
        next.A += transition.change;
        if (!held_.Q) next.Q = Q_family_.nearest(transition.covariance);

        const Update output(sums_.output, held_.C ? p : 0, (held_.C ? 0 : p) + (held_.offset ? 0 : 1));
        next.C += block(output.change, 0, 0, m, p);
        next.offset = plus(next.offset, block(output.change, 0, p, m, 1));
        if (!held_.R) next.R = R_family_.nearest(output.covariance);

        const Update start(sums_.start, 0, held_.initial_mean ? 0 : 1);
        next.initial_mean = plus(next.initial_mean, start.change);
        if (!held_.initial_covariance) {
            next.initial_covariance = NoiseFamily{false, 0.0, Q_family_.variances}.nearest(start.covariance);
        }
        return next;
    }

    const StandardTrials& trials_;
    const Execution& execution_;
    Held held_;
    NoiseFamily Q_family_, R_family_;
    StateSpaceModel model_;
    Expectations sums_;
};

void check_options(const Trials& y, const FitOptions& options) {
    require(options.variance_floor >= 0.0 && options.variance_floor < 1.0,
            "variance_floor must be at least 0 and below 1, not ", options.variance_floor);
    require(options.tolerance >= 0.0, "tolerance must not be negative, but is ", options.tolerance);
    require(options.iterations <= FitOptions::max_iterations, "iterations must be at most ", FitOptions::max_iterations,
            ", not ", options.iterations);
    if (!options.initial_model) {
        require(options.order <= StateSpaceModel::max_order, "order must be at most ", StateSpaceModel::max_order,
                ", not ", options.order);
        return;
    }
    const StateSpaceModel& given = *options.initial_model;
    validate(given);
    require(options.order == 0 || options.order == given.order(), "order is ", options.order, ", but init has order ",
            given.order());
    require(given.outputs() == y.outputs, "y has ", y.outputs, " channels, but init has ", given.outputs(), " outputs");
}

void check_length(const Standardized& data, std::size_t order, const Held& held) {
    std::size_t transitions = 0;
    for (const Matrix& trial : data.trials) transitions += trial.rows() - 1;
    const std::size_t needed = held.A && held.C ? 1 : 2 * order + 1;
    require(transitions >= needed, "y is too short for order ", order, ": it has ", transitions,
            " pairs of consecutive steps and needs ", needed);
    require(data.observed > needed, "y is too short for order ", order, ": it has ", data.observed,
            " values that are not missing and needs ", needed + 1);
}

/// Changing units and back would leave rounding in these.
void restore_held(StateSpaceModel& model, const StateSpaceModel& given, const FitOptions& options) {
    if (options.fixed.C) model.C = given.C;
    if (options.fixed.R) model.R = given.R;
    if (options.fixed.offset || !options.offset) model.offset = given.offset;
}

}  // namespace

ModelFit run_em(const Standardized& data, StateSpaceModel start, const FitOptions& options, Stalls stalls,
                const Execution& execution) {
    Em em(data, std::move(start), options, execution);
    ModelFit fit;
    fit.log_likelihoods.push_back(em.log_likelihood() + data.log_jacobian);
    for (std::size_t done = 0; done < options.iterations && fit.stop_reason == StopReason::iterations;) {
        double gain = em.iterate() / data.observed;
        if (stalls == Stalls::escape && (!(gain > options.tolerance) || (done + 1) % iterations_between_lifts == 0)) {
            const double lifted =
                em.lift_small_variances(std::max(options.tolerance, least_significant_gain) * data.observed);
            if (lifted > 0.0) gain = (gain > 0.0 ? gain : 0.0) + lifted / data.observed;
        }
        if (!(gain > options.tolerance))
            fit.stop_reason = gain > -least_significant_gain ? StopReason::converged : StopReason::precision;
        if (!(gain >= 0.0)) break;
        fit.log_likelihoods.push_back(em.log_likelihood() + data.log_jacobian);
        ++done;
        if (options.callback && options.callback(done, fit.log_likelihoods.back()))
            fit.stop_reason = StopReason::callback;
    }
    fit.model = em.model();
    return fit;
}

ModelFit fit_model(const Trials& y, const FitOptions& options, const Execution& execution) {
    check_options(y, options);
    const auto& given = options.initial_model;
    const Standardized data = standardize(y, options.offset || given, execution);
    std::size_t order = given ? given->order() : options.order;
    if (order == 0) order = identify_standard(data.trials, {0, options.init.block_size}, execution).model.order();
    check_length(data, order, options.fixed);
    ModelFit fit = run_em(
        data, given ? data.units.to_standard(*given) : starting_model(data.trials, order, options.init, execution),
        options, Stalls::escape, execution);
    fit.model = data.units.to_original(std::move(fit.model));
    if (given) restore_held(fit.model, *given, options);
    return fit;
}

}  // namespace voxspan
