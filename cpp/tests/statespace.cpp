#include <complex>

#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("statespace");

/// p states and two outputs, with nothing diagonal or zero.
StateSpaceModel dense_model(size_t p) {
    const Matrix root(noise(p * p, 1, 0.5), p);
    StateSpaceModel model(Matrix(noise(p * p, 2, 0.6 / std::sqrt(p)), p), Matrix(noise(2 * p, 3), p),
                          product(root, transpose(root)), {{0.5, 0.2}, {0.2, 0.8}});
    model.initial_mean = noise(p, 4);
    model.offset = {3, -1};
    return model;
}

struct Posterior {
    Matrix mean, covariance;  // of all the states, stacked
    double log_likelihood;

    Matrix block(size_t t, size_t s, size_t p) const {
        Matrix part(p, p);
        for (size_t k = 0; k < p * p; ++k) part.data()[k] = covariance(t * p + k / p, s * p + k % p);
        return part;
    }
};

/// Conditions the joint Gaussian of all states on all observed values at once, with no recursion over the data.
Posterior brute_force(const StateSpaceModel& model, const Samples& y) {
    const size_t p = model.order(), m = model.outputs(), steps = y.size() / m;
    Matrix mean(steps * p, 1), prior(steps * p, steps * p), x(model.initial_mean, 1), P = model.initial_covariance;
    for (size_t s = 0; s < steps; ++s) {
        for (size_t i = 0; i < p; ++i) mean(s * p + i, 0) = x(i, 0);
        Matrix across = P;  // Cov(x[t], x[s]) = A^(t - s) P[s]
        for (size_t t = s; t < steps; ++t, across = product(model.A, across)) {
            for (size_t k = 0; k < p * p; ++k) {
                prior(t * p + k / p, s * p + k % p) = prior(s * p + k % p, t * p + k / p) = across.data()[k];
            }
        }
        x = product(model.A, x);
        P = sum(product(model.A, product(P, transpose(model.A))), model.Q);
    }
    std::vector<size_t> seen;
    for (size_t k = 0; k < y.size(); ++k) {
        if (!std::isnan(y[k])) seen.push_back(k);
    }
    const size_t n = seen.size();
    Matrix H(n, steps * p), R(n, n), z(n, 1);
    for (size_t a = 0; a < n; ++a) {
        const size_t t = seen[a] / m, i = seen[a] % m;
        z(a, 0) = y[seen[a]] - model.offset[i];
        for (size_t j = 0; j < p; ++j) H(a, t * p + j) = model.C(i, j);
        for (size_t b = 0; b < n; ++b) R(a, b) = seen[b] / m == t ? model.R(i, seen[b] % m) : 0.0;
    }
    const Matrix cross = product(H, prior), error = sum(z, product(H, mean), -1);
    const Inverse S = invert(sum(product(cross, transpose(H)), R));
    const Matrix gain = product(transpose(cross), S.matrix);
    const double distance = product(transpose(error), product(S.matrix, error))(0, 0);
    return {sum(mean, product(gain, error)), sum(prior, product(gain, cross), -1),
            -0.5 * (n * std::log(2 * pi) + S.log_determinant + distance)};
}

Samples gappy_series() {
    Samples y = noise(12, 5);
    y[3] = y[6] = y[7] = NAN;
    return y;
}

TEST_CASE("the smoother equals dense Gaussian conditioning, with missing values, at each width of kernel") {
    const Samples y = gappy_series();
    for (const size_t p : {1, 3, 6, 8, 11, 17}) {
        CAPTURE(p);
        const StateSpaceModel model = dense_model(p);
        const Posterior expected = brute_force(model, y);
        const Estimates found = smooth(model, y, Detail::lag_one);
        CHECK(gap(found.means, expected.mean) < 1e-9);
        for (size_t t = 0; t < 5; ++t) {
            CHECK(gap(entries(found.covariances).slice(t * p * p, p * p), entries(expected.block(t, t, p))) < 1e-9);
            CHECK(gap(entries(found.lag_one_covariances).slice(t * p * p, p * p),
                      entries(expected.block(t + 1, t, p))) < 1e-9);
        }
        CHECK(std::abs(found.log_likelihood - expected.log_likelihood) < 1e-9);
        CHECK(std::abs(log_likelihood(model, y) - expected.log_likelihood) < 1e-9);

        Samples means(6 * p);
        smooth(model, y, {means, {}, {}});
        CHECK(gap(means, entries(expected.mean)) < 1e-9);
    }
}

TEST_CASE("the filter conditions on the past alone") {
    const StateSpaceModel model = dense_model(3);
    const Samples y = gappy_series();
    const Estimates found = filter(model, y);
    for (size_t t = 0; t < 6; ++t) {
        const Posterior expected = brute_force(model, Samples(y.begin(), y.begin() + 2 * (t + 1)));
        CHECK(gap(found.means.row(t), entries(expected.mean).slice(3 * t)) < 1e-10);
        CHECK(gap(entries(found.covariances).slice(9 * t, 9), entries(expected.block(t, t, 3))) < 1e-10);
    }
}

TEST_CASE("a streaming filter resumes from its state, and forecasts as if the future were missing") {
    const StateSpaceModel model = dense_model(3);
    const Samples y = gappy_series();
    const Posterior expected = brute_force(model, joined({y, Samples(4, NAN)}));
    KalmanFilter first(model);
    first.push(Signal(y).slice(0, 4));
    KalmanFilter resumed(model, first.state());
    CHECK(std::abs(resumed.push(Signal(y).slice(4)) - expected.log_likelihood) < 1e-10);
    const Forecast ahead = resumed.forecast(2);
    CHECK(gap(entries(ahead.states.means), entries(expected.mean).slice(6 * 3)) < 1e-10);
    const Matrix outputs = sum(product(model.C, product(expected.block(7, 7, 3), transpose(model.C))), model.R);
    CHECK(gap(entries(ahead.covariances).slice(4), entries(outputs)) < 1e-10);
}

TEST_CASE("a random walk's filter settles at the golden ratio") {
    const StateSpaceModel walk({{1}}, {{1}}, {{1}}, {{1}});
    CHECK(std::abs(filter(walk, noise(3000, 6)).covariances(2999, 0) - (std::sqrt(5.0) - 1) / 2) < 1e-10);
}

TEST_CASE("a constant with a diffuse start is estimated by the mean") {
    StateSpaceModel constant({{1}}, {{1}}, {{0}}, {{2}});
    constant.diffuse = true;
    const Estimates found = smooth(constant, Samples{1, 5, NAN, 3, 7});
    CHECK(gap(entries(found.means), Samples(5, 4.0)) < 1e-12);
    CHECK(gap(entries(found.covariances), Samples(5, 0.5)) < 1e-12);
}

TEST_CASE("a damped rotation has the mode and the variance of its closed form") {
    const std::vector<Mode> found = modes(oscillator(), 1000);
    REQUIRE(found.size() == 1);
    CHECK(std::abs(found[0].frequency - 100) < 1e-9);
    CHECK(std::abs(found[0].bandwidth + 1000 * std::log(0.95) / pi) < 1e-9);
    const double variance = 1 / (1 - 0.95 * 0.95);
    CHECK(gap(stationary_covariance(oscillator()), Matrix{{variance, 0}, {0, variance}}) < 1e-9);
    const Matrix y = sample(oscillator(), 20000, 1).outputs;
    CHECK(product(transpose(y), y)(0, 0) / 20000 == doctest::Approx(variance + 0.5).epsilon(0.1));
}

TEST_CASE("bad models, series and sizes are refused") {
    const StateSpaceModel model = dense_model(3);
    Samples too_small(2);
    CHECK_REFUSED("A must have", validate({}));
    CHECK_REFUSED("C must have shape", validate(StateSpaceModel({{1}}, {{1, 2}}, {{1}}, {{1}})));
    CHECK_REFUSED("positive semi-definite", filter(StateSpaceModel({{1}}, {{1}}, {{-1}}, {{1}}), Samples(4)));
    CHECK_REFUSED("finite", modes(StateSpaceModel({{NAN}}, {{1}}, {{1}}, {{1}}), 1));
    CHECK_REFUSED("2 values for each", smooth(model, Samples(5)));
    CHECK_REFUSED("infinite", log_likelihood(model, Samples{0, INFINITY}));
    CHECK_REFUSED("room for", filter(model, Samples(4), {too_small, {}, {}}));
    CHECK_REFUSED("state", KalmanFilter(model, FilterState{}));
    CHECK_REFUSED("unit circle", stationary_covariance(StateSpaceModel({{1}}, {{1}}, {{1}}, {{1}})));
    CHECK_REFUSED("sample_rate", modes(model, 0));
    CHECK_REFUSED("steps", sample(model, size_t(-1), 0));
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
