#include "statespace/arma.hpp"

#include <algorithm>
#include <cmath>

#include "statespace/factors.hpp"
#include "statespace/hankel.hpp"

namespace voxspan {
namespace {

using Vector = std::vector<double>;

/// x, filtered by (1 + above[0] / z + ...) / (1 + below[0] / z + ...).
Vector filtered(Span<const double> x, const Vector& above, const Vector& below) {
    Vector out(x.begin(), x.end());
    for (std::size_t k = 1; k <= above.size(); ++k) {
        for (std::size_t t = k; t < x.size(); ++t) out[t] += above[k - 1] * x[t - k];
    }
    for (std::size_t t = 0; t < x.size() && !below.empty(); ++t) {
        double sum = out[t];
        for (std::size_t k = std::min(t, below.size()); k > 0; --k) sum -= below[k - 1] * out[t - k];
        out[t] = sum;
    }
    return out;
}

/// Whether all roots lie inside the unit circle: Levinson's recursion, run backwards, then stays below one.
bool is_minimum_phase(Vector b) {
    while (!b.empty()) {
        const double reflection = b.back();
        if (!(std::abs(reflection) < 1.0)) return false;
        b.pop_back();
        const Vector mirrored(b.rbegin(), b.rend());
        for (std::size_t k = 0; k < b.size(); ++k) {
            b[k] = (b[k] - reflection * mirrored[k]) / (1 - reflection * reflection);
        }
    }
    return true;
}

/// Least squares of target[t] on lags 1 to p of each regressor.
class LagRegression {
public:
    LagRegression(const std::vector<Span<const double>>& regressors, Span<const double> target, std::size_t p,
                  const Execution& execution) {
        const std::size_t m = regressors.size() + 1;
        Matrix series(p + target.size(), m);
        for (std::size_t t = 0; t < target.size(); ++t) {
            for (std::size_t i = 0; i + 1 < m; ++i) series(p + t, i) = regressors[i][t];
            series(p + t, m - 1) = target[t];
        }
        const Matrix sums = window_sums({series}, m, p + 1, execution);
        std::vector<std::size_t> lags;
        for (std::size_t i = 0; i + 1 < m; ++i) {
            for (std::size_t lag = 1; lag <= p; ++lag) lags.push_back((p - lag) * m + i);
        }
        gram_ = select(sums, lags, lags);
        cross_ = select(sums, lags, {sums.rows() - 1});
    }

    /// The coefficients, regressor after regressor, with the normal equations' diagonal raised by `damping`.
    Vector solve(double damping) const {
        return entries_of(solve_positive(gram_ + damping * diagonal_matrix(diagonal_of(gram_)), cross_));
    }

private:
    Matrix gram_, cross_;
};

/// To first order, e falls by the step's first half times the lags of y / B, and its second half times those of e / B.
Arma stepped(Arma model, const Vector& step) {
    const std::size_t p = model.a.size();
    for (std::size_t k = 0; k < p; ++k) {
        model.a[k] -= step[k];
        model.b[k] += step[p + k];
    }
    return model;
}

/// Sets the model's variance.
Vector prediction_errors(Span<const double> y, Arma& model) {
    Vector e = filtered(y, model.a, model.b);
    model.variance = sum_of_products(e.data(), e.data(), e.size()) / e.size();
    return e;
}

/// A long autoregression estimates e, and y is then regressed on the past of both.
Arma hannan_rissanen(Span<const double> y, std::size_t p, const Execution& execution) {
    Vector long_model =
        LagRegression({y}, y, std::max(p + 1, std::min(3 * p + 4, y.size() / 4)), execution).solve(1e-10);
    for (double& coefficient : long_model) coefficient = -coefficient;
    const Vector e = filtered(y, long_model, {});
    Arma model = stepped({Vector(p), Vector(p)}, LagRegression({y, e}, y, p, execution).solve(1e-10));
    if (!is_finite(model.a) || !is_finite(model.b)) return {Vector(p), Vector(p)};
    while (!is_minimum_phase(model.b)) {
        for (std::size_t k = 0; k < p; ++k) model.b[k] *= std::pow(0.95, k + 1);
    }
    return model;
}

}  // namespace

Arma fit_arma(Span<const double> y, std::size_t order, const Execution& execution) {
    constexpr int max_steps = 20;
    Arma model = hannan_rissanen(y, order, execution);
    Vector e = prediction_errors(y, model);
    double damping = 1e-6;
    for (int step = 0; step < max_steps; ++step) {
        const LagRegression regression({filtered(y, {}, model.b), filtered(e, {}, model.b)}, e, order, execution);
        const double before = model.variance;
        for (; damping < 1e4 && model.variance == before; damping *= 10) {
            Arma trial = stepped(model, regression.solve(damping));
            if (!is_minimum_phase(trial.b)) continue;
            Vector errors = prediction_errors(y, trial);
            if (!(trial.variance < before)) continue;
            model = std::move(trial);
            e = std::move(errors);
            damping = std::max(damping / 100, 1e-13);
        }
        if (model.variance >= before * (1 - 1e-5)) break;
    }
    return model;
}

}  // namespace voxspan
