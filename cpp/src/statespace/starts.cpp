#include "statespace/starts.hpp"

#include <algorithm>
#include <cmath>

#include "platform/lapack.hpp"
#include "platform/require.hpp"
#include "statespace/arma.hpp"
#include "statespace/factors.hpp"
#include "statespace/hankel.hpp"
#include "statespace/identify.hpp"
#include "statespace/poles.hpp"
#include "statespace/random.hpp"

namespace voxspan {
namespace {

/// The trials end to end, with zeros in their gaps.
std::vector<double> joined(const StandardTrials& trials) {
    std::vector<double> y;
    for (const Matrix& trial : trials) {
        const Matrix filled = zero_filled(trial);
        y.insert(y.end(), filled.data(), filled.data() + filled.size());
    }
    return y;
}

/// The innovations form x[t + 1] = A x[t] + (b - a) e[t], y[t] = x[t][0] + e[t], with A in companion form. That basis
/// is ill-conditioned, so it is changed to one in which the state has covariance I.
StateSpaceModel from_arma(const StandardTrials& trials, std::size_t p, const Execution& execution) {
    const Arma arma = fit_arma(joined(trials), p, execution);
    Matrix A(p, p), C(1, p), K(p, 1);
    for (std::size_t i = 0; i < p; ++i) {
        A(i, 0) = -arma.a[i];
        if (i + 1 < p) A(i, i + 1) = 1.0;
        K(i, 0) = arma.b[i] - arma.a[i];
    }
    C(0, 0) = 1.0;
    // The trace of white noise keeps a state that e does not reach from having no scale.
    const Matrix Q = arma.variance * (K * transposed(K) + 1e-6 * identity(p));
    const StateSpaceModel companion(stabilized(A), C, Q, arma.variance * identity(1));
    // A pole next to the unit circle can give the model far more variance than the data have.
    const Matrix covariance = stationary_covariance(companion);
    const Matrix T = raised_cholesky((1 / std::max(covariance(0, 0), 1.0)) * covariance).root();
    const Matrix noise = solve_triangular(T, transposed(solve_triangular(T, Q)));
    return {stabilized(solve_triangular(T, companion.A * T)), C * T, diagonal_matrix(diagonal_of(noise)), companion.R};
}

/// One state for each channel is an AR(1) process with the data's lag-one correlation r, and the other states are
/// white. Were they all AR(1), every pole would start at r, and EM takes hundreds of iterations to spread such a
/// cluster. A and C are perturbed, since states that the output does not see would stay unseen.
StateSpaceModel from_ar1(const StandardTrials& trials, std::size_t p, std::uint64_t seed) {
    const std::size_t m = trials.front().columns();
    const std::vector<double> y = joined(trials);
    const double lagged = sum_of_products(y.data(), y.data() + m, y.size() - m);
    const double r = std::clamp(lagged / sum_of_products(y.data(), y.data(), y.size()), -0.99, 0.99);
    NormalSource source(seed);
    Matrix A = (0.1 / std::sqrt(p)) * source.draw(p, p);
    Matrix C = 0.05 * source.draw(m, p);
    for (std::size_t i = 0; i < std::min(m, p); ++i) A(i, i) += r;
    for (std::size_t i = 0; i < m; ++i) C(i, i % p) += 1.0;
    return {stabilized(A), std::sqrt(0.5) * C, identity(p), 0.5 * identity(m)};
}

/// Starts from the leading principal components of the channels. What they leave out becomes output noise.
template <class StartFrom>
StateSpaceModel through_components(const StandardTrials& trials, std::size_t count, const StartFrom& start_from,
                                   const Execution& execution) {
    const std::size_t m = trials.front().columns();
    if (count >= m) return start_from(trials);
    const Matrix covariance = window_moments(trials, 1, execution).gram;
    const lapack::Spectrum spectrum = lapack::symmetric_eigenpairs(covariance);
    Matrix weights(m, count), loadings(m, count);
    for (std::size_t k = 0; k < count; ++k) {
        const double deviation = std::sqrt(std::max(spectrum.values[k], 1e-12));
        const double sign = std::copysign(1.0, spectrum.vectors(k, 0));
        for (std::size_t i = 0; i < m; ++i) {
            weights(i, k) = sign * spectrum.vectors(k, i) / deviation;
            loadings(i, k) = sign * spectrum.vectors(k, i) * deviation;
        }
    }
    StandardTrials components;
    for (const Matrix& trial : trials) components.push_back(zero_filled(trial) * weights);
    const StateSpaceModel reduced = start_from(components);
    std::vector<double> noise = diagonal_of(covariance + congruence(loadings, reduced.R - identity(count)));
    for (double& variance : noise) variance = std::max(variance, 1e-6);
    return {reduced.A, loadings * reduced.C, reduced.Q, diagonal_matrix(noise)};
}

}  // namespace

StateSpaceModel starting_model(const StandardTrials& trials, std::size_t order, const StartOptions& options,
                               const Execution& execution) {
    if (options.method == Start::ar1) return from_ar1(trials, order, options.seed);
    if (options.method == Start::arma) {
        return through_components(
            trials, 1, [&](const StandardTrials& y) { return from_arma(y, order, execution); }, execution);
    }
    // p states show in at most p combinations of the channels, so more than a few times that only cost time.
    const std::size_t count = can_identify(trials, order) ? std::max<std::size_t>(32, 2 * order) : order;
    const auto subspace = [&](const StandardTrials& y) {
        StateSpaceModel model = identify_standard(y, {order, options.block_size, options.weighting}, execution).model;
        model.Q = 0.9 * model.Q + 0.1 * diagonal_matrix(diagonal_of(model.Q));
        return model;
    };
    return through_components(trials, count, subspace, execution);
}

}  // namespace voxspan
