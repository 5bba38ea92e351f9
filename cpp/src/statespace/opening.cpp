#include "statespace/opening.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/statespace/kalman.hpp"
#include "kernels/statespace/rounding.hpp"
#include "platform/parallel.hpp"
#include "platform/require.hpp"
#include "statespace/factors.hpp"

namespace voxspan {
namespace {

using kernels::statespace::Rounding;

/// What cancellation leaves below this share of its terms is rounding.
constexpr double rounding = 1e-11;

/// The backward pass loses the square of the ratio between a covariance and the noise. A state that one output does
/// not see at once may reach it a step later, so every state counts.
bool is_wide(const StateSpaceModel& model, const Matrix& covariance) {
    const std::size_t p = model.order();
    const std::vector<double> variances = diagonal_of(covariance);
    const double widest = *std::max_element(variances.begin(), variances.end());
    const Matrix CQ = model.C * model.Q;
    for (std::size_t i = 0; i < model.outputs(); ++i) {
        const double* c = &model.C(i, 0);
        if (widest * sum_of_products(c, c, p) > 1e3 * (model.R(i, i) + sum_of_products(&CQ(i, 0), c, p))) return true;
    }
    return false;
}

/// Whether there are fewer sources of noise than outputs, so that some can be predicted exactly.
bool has_exact_outputs(const StateSpaceModel& model) {
    const auto singular = [](const Matrix& a) { return !is_positive_definite(a, -1e-10, diagonal_of(a)); };
    return singular(model.R) && singular(congruence(model.C, model.Q) + model.R);
}

/// A view of the state's rounding. Its E is null if the state has none.
Rounding rounding_of(FilterState& state, Matrix& scratch) {
    const std::size_t p = state.mean.size();
    if (state.rounding.size() == 0) return {p, nullptr, nullptr, nullptr};
    scratch = Matrix(p, p);
    return {p, state.rounding.data(), state.rounding.data() + p * p, scratch.data()};
}

Matrix row_norms(const Matrix& B) {
    Matrix norms(B.rows(), 1);
    for (std::size_t i = 0; i < B.rows(); ++i) {
        norms(i, 0) = std::sqrt(sum_of_products(B.row(i).data(), B.row(i).data(), B.columns()));
    }
    return norms;
}

Matrix magnitudes(Matrix a) {
    for (double& entry : Span<double>(a)) entry = std::abs(entry);
    return a;
}

/// Clears the rows of B that are only rounding beside `terms`, and drops its columns if nothing is left.
void drop_rounding(Matrix& B, const Matrix& terms) {
    const Matrix norms = row_norms(B);
    for (std::size_t i = 0; i < B.rows(); ++i) {
        if (norms(i, 0) <= rounding * terms(i, 0)) std::fill_n(B.row(i).data(), B.columns(), 0.0);
    }
    if (squared_norm(B) == 0.0) B = Matrix(B.rows(), 0);
}

/// Reflects the columns of B so that only the last is seen by c, where seen = c'B. Removes that column and returns
/// it, signed so that c' times it is |seen|.
Matrix take_seen_column(Matrix& B, Matrix seen) {
    const std::size_t last = B.columns() - 1;
    // The largest entry goes last, so that a column that is not seen is not touched.
    const std::size_t pivot = std::max_element(seen.data(), seen.data() + seen.size(),
                                               [](double a, double b) { return std::abs(a) < std::abs(b); }) -
                              seen.data();
    std::swap(seen(0, pivot), seen(0, last));
    for (std::size_t i = 0; i < B.rows(); ++i) std::swap(B(i, pivot), B(i, last));
    const Matrix direction = (1 / std::sqrt(squared_norm(seen))) * transposed(seen);
    const Matrix taken = B * direction;
    Matrix u = direction;
    u(last, 0) += std::copysign(1.0, u(last, 0));
    const Matrix terms = row_norms(B);
    add_outer(B, (-2 / squared_norm(u)) * (B * u), u);
    B = block(B, 0, 0, B.rows(), last);
    drop_rounding(B, terms);
    return taken;
}

/// Measurements H x + noise, combined so that their noises are independent.
struct Measurements {
    Measurements(const Matrix& H, const Matrix& covariance, Matrix values)
        : rows(H), surprises(std::move(values)), noise(diagonal_of(covariance)) {
        if (!is_diagonal(covariance)) {
            Matrix L = semidefinite_root(covariance);
            std::vector<double> inverses(noise.size());
            for (std::size_t i = 0; i < noise.size(); ++i) {
                noise[i] = L(i, i) * L(i, i);
                if (noise[i] == 0.0) L(i, i) = 1.0;
                inverses[i] = 1 / L(i, i);
            }
            L = scaled({}, L, inverses);
            rows = solve_triangular(L, rows);
            surprises = solve_triangular(L, surprises);
        }
        terms = magnitudes(H) + magnitudes(rows);
    }

    Matrix rows;
    Matrix surprises;  ///< each column is a case of the measurements less their prediction
    std::vector<double> noise;
    Matrix terms;  ///< the size of each row before cancellation
};

/// Conditions the covariance, and returns the shift of the mean for each case. The likelihood is the first case's.
///
/// For a row c, let g = P c, f = c'g + noise, and let u be the one column of the vague factor with b = c'u > 0.
/// Then F = f + b^2, the gain is (g + b u) / F, and P becomes P - gg' / F - (gu' + ug') b / F + uu' f / F.
/// As a diffuse u grows without bound, f drops out of F, and g out of the gain and the second term.
Matrix condition(FilterState& state, bool diffuse, const Measurements& measured, const Execution& execution) {
    Matrix& P = state.covariance;
    const std::size_t p = P.rows(), cases = measured.surprises.columns();
    Matrix shift(p, cases), peaks(p, 1), scratch;
    const Rounding errors = rounding_of(state, scratch);
    for (std::size_t i = 0; i < measured.noise.size(); ++i) {
        checkpoint(execution);
        const Matrix c = block(measured.rows, i, 0, 1, p), terms = block(measured.terms, i, 0, 1, p);
        const Matrix g = transposed(c * P), seen = c * state.vague;
        const double f = std::max((c * g)(0, 0), 0.0) + measured.noise[i];
        double b = std::sqrt(squared_norm(seen));
        if (b > 0.0 && b <= rounding * (terms * row_norms(state.vague))(0, 0)) b = 0.0;
        for (std::size_t j = 0; j < p; ++j) peaks(j, 0) = std::max(peaks(j, 0), std::sqrt(std::abs(P(j, j))));
        const Matrix e = block(measured.surprises, i, 0, 1, cases) - c * shift;
        if (b == 0.0 && measured.noise[i] <= 0.0 &&
            (std::sqrt(f) <= 1e-7 * (terms * peaks)(0, 0) || (errors.E && !is_significant(errors, c.data(), f)))) {
            const double size = (terms * magnitudes(column(state.mean) + block(shift, 0, 0, p, 1)))(0, 0);
            if (std::abs(e(0, 0)) > 1e-5 * size) state.log_likelihood = -HUGE_VAL;
            Matrix gain(p, 1);
            if (errors.E) correct_rounding(errors, c.data(), gain.data(), P);
            add_outer(shift, gain, e);
            continue;
        }
        const Matrix u = b > 0.0 ? take_seen_column(state.vague, seen) : Matrix(p, 1);
        const double finite = diffuse && b > 0.0 ? 0.0 : 1.0;
        const double F = finite * f + b * b;
        const Matrix gain = (finite / F) * g + (b / F) * u;
        if (errors.E) condition_rounding(errors, c.data(), gain.data(), P);
        add_outer(P, -1.0 * gain, g);
        if (b > 0.0) add_outer(P, (f / F) * u - (b / F) * g, u);
        add_outer(shift, gain, e);
        state.log_likelihood -= (kernels::statespace::log_two_pi + std::log(F) + finite * e(0, 0) * e(0, 0) / F) / 2;
    }
    P = symmetrized(std::move(P));
    if (errors.E) zero_insignificant_states(errors, P);
    for (std::size_t j = 0; j < p; ++j) {
        if (P(j, j) > 1e-14 * peaks(j, 0) * peaks(j, 0)) continue;
        for (std::size_t k = 0; k < p; ++k) P(j, k) = P(k, j) = 0.0;
    }
    return shift;
}

}  // namespace

FilterState initial_state(const StateSpaceModel& model) {
    const std::size_t p = model.order();
    const Matrix errors(has_exact_outputs(model) ? 2 * p : 0, p);
    if (!model.diffuse && !is_wide(model, model.initial_covariance)) {
        return {model.initial_mean, symmetrized(model.initial_covariance), Matrix(p, 0), 0, 0.0, errors};
    }
    const Matrix vague = model.diffuse ? identity(p) : semidefinite_root(model.initial_covariance);
    return {model.initial_mean, Matrix(p, p), vague, 3 * p, 0.0, errors};
}

void observe(const StateSpaceModel& model, const double* y, FilterState& state, const Execution& execution) {
    std::vector<std::size_t> present;
    std::vector<double> values;
    for (std::size_t i = 0; i < model.outputs(); ++i) {
        if (std::isnan(y[i])) continue;
        present.push_back(i);
        values.push_back(y[i] - model.offset[i]);
    }
    if (present.empty()) return;
    const Matrix C = select_rows(model.C, present), mean = column(state.mean);
    const Measurements measured(C, select(model.R, present, present), column(values) - C * mean);
    state.mean = entries_of(mean + condition(state, model.diffuse, measured, execution));
    if (state.opening > 1) --state.opening;
}

void predict(const StateSpaceModel& model, FilterState& state) {
    const Matrix terms = magnitudes(model.A) * row_norms(state.vague);
    state.mean = entries_of(model.A * column(state.mean));
    state.covariance = symmetrized(congruence(model.A, state.covariance) + model.Q);
    state.vague = model.A * state.vague;
    drop_rounding(state.vague, terms);
    Matrix scratch;
    if (const Rounding errors = rounding_of(state, scratch); errors.E)
        predict_rounding(errors, model.A.data(), state.covariance);
    if (model.diffuse && state.vague.columns() > 0) return;
    Matrix whole = whole_covariance(model, state);
    if (state.opening > 1 && is_wide(model, whole)) return;
    state = {state.mean, std::move(whole), Matrix(model.order(), 0), 0, state.log_likelihood, state.rounding};
}

Matrix whole_covariance(const StateSpaceModel& model, const FilterState& state) {
    Matrix wide = state.vague * transposed(state.vague);
    if (model.diffuse) {
        const Matrix norms = row_norms(state.vague);
        for (std::size_t i = 0; i < wide.rows(); ++i) {
            for (std::size_t j = 0; j < wide.rows(); ++j) {
                const bool unknown = std::abs(wide(i, j)) > rounding * norms(i, 0) * norms(j, 0);
                wide(i, j) = unknown ? std::copysign(HUGE_VAL, wide(i, j)) : 0.0;
            }
        }
    }
    return state.covariance + wide;
}

void require_determined(const StateSpaceModel& model, const FilterState& state) {
    require(!model.diffuse || state.vague.columns() == 0,
            "y does not determine the diffuse initial state: it has too few values, or a state never reaches the "
            "outputs; give a finite initial_covariance");
}

// The next state is a measurement A x + w of this one, with gain J. What it leaves open is D, so V = D + J V_next J'.
SmoothedStep smooth_step(const StateSpaceModel& model, FilterState filtered, const SmoothedStep& next,
                         const Execution& execution) {
    filtered.rounding = {};
    const Matrix J =
        condition(filtered, model.diffuse, Measurements(model.A, model.Q, identity(model.order())), execution);
    require_determined(model, filtered);
    const Matrix mean = column(filtered.mean);
    return {mean + J * (next.mean - model.A * mean), whole_covariance(model, filtered) + congruence(J, next.covariance),
            next.covariance * transposed(J), J};
}

}  // namespace voxspan
