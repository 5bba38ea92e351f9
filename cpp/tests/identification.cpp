#include <algorithm>

#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("identification");

void check_finds_the_oscillator(const StateSpaceModel& model) {
    const std::vector<Mode> found = modes(model, 1000);
    REQUIRE(found.size() == 1);
    CHECK(std::abs(found[0].frequency - 100) < 3);
    CHECK(std::abs(std::abs(found[0].pole) - 0.95) < 0.02);
}

TEST_CASE("subspace identification finds the order and the poles, with each weighting") {
    const Matrix y = sample(oscillator(), 3000, 2).outputs;
    CHECK(identify({{entries(y)}}).model.order() == 2);
    for (const Weighting weighting : {Weighting::unweighted, Weighting::principal, Weighting::canonical}) {
        check_finds_the_oscillator(identify({{entries(y)}}, {2, 10, weighting}).model);
    }
}

TEST_CASE("from each start, EM climbs past the true model's likelihood through missing values") {
    Matrix y = sample(oscillator(), 1500, 3).outputs;
    for (size_t t = 500; t < 520; ++t) y(t, 0) = NAN;
    for (const Start start : {Start::subspace, Start::arma, Start::ar1}) {
        CAPTURE(int(start));
        FitOptions options;
        options.order = 2;
        options.init.method = start;
        options.iterations = 250;
        const ModelFit fit = fit_model({{entries(y)}}, options);
        CHECK(std::is_sorted(fit.log_likelihoods.begin(), fit.log_likelihoods.end()));
        CHECK(std::abs(fit.log_likelihoods.back() - log_likelihood(fit.model, entries(y))) < 1e-6);
        CHECK(fit.log_likelihoods.back() > log_likelihood(oscillator(), entries(y)));
        check_finds_the_oscillator(fit.model);
    }
}

TEST_CASE("EM holds what it is told to, and stops when asked") {
    const Matrix y = sample(oscillator(), 200, 4).outputs;
    FitOptions options;
    options.initial_model = oscillator();
    options.fixed.A = true;
    options.callback = [](size_t iteration, double) { return iteration == 3; };
    const ModelFit fit = fit_model({{entries(y)}}, options);
    CHECK(fit.stop_reason == StopReason::callback);
    CHECK(fit.log_likelihoods.size() == 4);
    CHECK(gap(fit.model.A, oscillator().A) < 1e-12);
    CHECK(gap(fit.model.Q, oscillator().Q) > 1e-3);
}

TEST_CASE("each frame's fit has the likelihood that the general filter gives it, and silence has none") {
    Matrix frames(entries(sample(oscillator(), 5 * 120, 5).outputs), 120);
    for (double& value : frames.row(2)) value = 0.0;
    frames(4, 60) = NAN;
    for (const size_t p : {3, 8}) {
        const FrameFits fits = fit_frames(entries(frames), 120, {p, 5, {}, {}});
        CHECK(fits.valid == std::vector<std::uint8_t>{1, 1, 0, 1, 1});
        for (const size_t f : {0, 1, 3, 4}) {
            Matrix Q(p, p);
            for (size_t k = 0; k < p; ++k) Q(k, k) = fits.models.Q(f, k);
            const StateSpaceModel model(Matrix(fits.models.A.row(f), p), Matrix(fits.models.C.row(f), p), Q,
                                        {{fits.models.R[f]}});
            CHECK(std::abs(fits.log_likelihoods(f, 5) - log_likelihood(model, frames.row(f))) < 1e-6);
            CHECK(fits.log_likelihoods(f, 5) > fits.log_likelihoods(f, 0));
        }
    }
}

TEST_CASE("data that cannot be fitted are refused") {
    const Samples y = noise(101, 7), flat(100, 1.0);
    CHECK_REFUSED("too short", identify({}));
    CHECK_REFUSED("channels", identify({{y}, 0}));
    CHECK_REFUSED("2 values for each", identify({{y}, 2}));
    CHECK_REFUSED("constant", fit_model({{flat}}, {}));
    CHECK_REFUSED("too short", fit_frames(y, 0));
    CHECK_REFUSED("50 values for each", fit_frames(y, 50));
    CHECK_REFUSED("init must hold", fit_frames(y, 101, {2, 1, {}, FrameModels{}}));
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
