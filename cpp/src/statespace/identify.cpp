#include "statespace/identify.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/statespace/realize.hpp"
#include "platform/parallel.hpp"
#include "platform/require.hpp"
#include "statespace/factors.hpp"
#include "statespace/hankel.hpp"
#include "statespace/poles.hpp"

namespace voxspan {
namespace {

using kernels::statespace::Projection;

/// The observability matrix must keep the order's rank when it loses a block.
std::size_t smallest_block(std::size_t order, std::size_t m) { return pieces(std::max<std::size_t>(order, 1), m) + 1; }

/// The future is regressed on i + 1 steps of the past, which takes more windows than that has values.
std::size_t windows_needed(std::size_t block_size, std::size_t m) { return (block_size + 1) * m + 1; }

/// The paper's max(16, 2p), or up to 64 where the data are plentiful, as slow modes need a long window.
/// Many outputs or few steps shorten it.
std::size_t default_block_size(const StandardTrials& trials, std::size_t order) {
    const std::size_t m = trials.front().columns(), usual = std::max<std::size_t>(16, 2 * order);
    const std::size_t least = smallest_block(order, m);
    std::size_t size = std::max(least, std::min(std::max<std::size_t>(usual, 64), 320 / m));
    // Weak correlations only stand out from chance with many windows for each row.
    const std::size_t windows_a_row = order == 0 ? 40 : 10;
    while (size > least && count_windows(trials, 2 * size) < (size > usual ? 100 : windows_a_row) * size * m) --size;
    return size;
}

std::size_t checked_block_size(const StandardTrials& trials, const IdentifyOptions& options) {
    const std::size_t m = trials.front().columns(), order = options.order;
    require(order <= StateSpaceModel::max_order, "order must be at most ", StateSpaceModel::max_order, ", not ", order);
    const std::size_t size = options.block_size ? options.block_size : default_block_size(trials, order);
    require(size >= smallest_block(order, m), "block_size must be at least ", smallest_block(order, m),
            " for this order and number of channels, not ", size);
    require(size <= IdentifyOptions::max_block_rows / m, "block_size times the channels of y must be at most ",
            IdentifyOptions::max_block_rows, ", not ", size, " times ", m);
    const std::size_t windows = count_windows(trials, 2 * size), needed = windows_needed(size, m);
    require(windows >= needed, "y is too short for order ", std::max<std::size_t>(order, 1), " with block_size ", size,
            " and ", m, m == 1 ? " channel" : " channels", ": it holds ", windows, " windows of ", 2 * size,
            " steps and needs ", needed, ", as one series of ", needed + 2 * size - 1, " steps does");
    return size;
}

/// Counts the canonical correlations that stand above chance. Between n unrelated variables and n others, the largest
/// is about 2 sqrt(n / windows); the margin covers its spread, which overlapping windows widen when m is small.
std::size_t count_significant(const Matrix& correlations, std::size_t windows, std::size_t m) {
    const double spread = (2.1 + 0.8 / m) * std::sqrt(correlations.size()) + 1.0;
    const double chance = std::min(spread / std::sqrt(windows), 0.99);
    return std::count_if(correlations.data(), correlations.data() + correlations.size(),
                         [&](double correlation) { return correlation > chance; });
}

std::size_t choose_order(const WindowMoments& moments, const Projection<Matrix>& projection, Weighting weighting,
                         std::size_t m) {
    const Matrix correlations = weighting == Weighting::canonical
                                    ? projection.singular_values()
                                    : Projection<Matrix>(moments.gram, m, Weighting::canonical).singular_values();
    const std::size_t most = std::min(correlations.size() - m, StateSpaceModel::max_order);
    return std::clamp<std::size_t>(count_significant(correlations, moments.windows, m), 1, most);
}

/// Takes white noise out of the outputs' variance, and keeps their other covariances, which G = Cov(x[t + 1], y[t])
/// fixes. The new noises are the innovations that the forward Riccati equation gives:
/// R = Var y - C P C', S = G - A P C', Q = S R^-1 S' and P = A P A' + Q.
/// @return false, having changed nothing, if what would be left is not positive real
bool remove_white_noise(Identification& found, const Matrix& noise, const Execution& execution) {
    StateSpaceModel model = found.model;
    const Matrix &A = model.A, &C = model.C, Ct = transposed(C);
    Matrix P = stationary_covariance(model), S;
    const Matrix G = A * P * Ct + found.S, variance = congruence(C, P) + model.R - noise;
    P = Matrix(A.rows(), A.rows());
    for (int step = 0; step < 2000; ++step) {
        checkpoint(execution);
        model.R = variance - congruence(C, P);
        if (!is_positive_definite(model.R, -1e-6, diagonal_of(variance))) return false;
        S = G - A * P * Ct;
        const Matrix root = solve_triangular(cholesky(model.R).root(), transposed(S));
        model.Q = transposed(root) * root;
        const Matrix change = congruence(A, P) + model.Q - P;
        P += change;
        if (squared_norm(change) <= 1e-14 * squared_norm(model.Q)) break;
    }
    found.model = std::move(model);
    found.S = std::move(S);
    return true;
}

}  // namespace

bool can_identify(const StandardTrials& trials, std::size_t order) {
    const std::size_t m = trials.front().columns(), size = smallest_block(order, m);
    return count_windows(trials, 2 * size) >= windows_needed(size, m);
}

Identification identify_standard(const StandardTrials& trials, const IdentifyOptions& options,
                                 const Execution& execution) {
    const std::size_t m = trials.front().columns(), block_size = checked_block_size(trials, options);
    const WindowMoments moments = window_moments(trials, 2 * block_size, execution);
    checkpoint(execution);
    const Projection<Matrix> projection(moments.gram, m, options.weighting);
    checkpoint(execution);
    const std::size_t p = options.order ? options.order : choose_order(moments, projection, options.weighting, m);
    // Short data get a small block, and that must not be what decides the order.
    if (!options.order && !options.block_size && p == (block_size - 1) * m) {
        const std::size_t larger = default_block_size(trials, 2 * p);
        const bool possible = count_windows(trials, 2 * larger) >= 10 * larger * m && larger * m <= 320;
        if (larger > block_size && possible)
            return identify_standard(trials, {0, larger, options.weighting}, execution);
    }
    const auto [system, noise] = projection.realize(p);
    require(is_finite(system) && is_finite(noise), "y has too little structure for order ", p, "; lower the order");
    const StateSpaceModel model(stabilized(block(system, 0, 0, p, p)), block(system, p, 0, m, p),
                                block(noise, 0, 0, p, p), block(noise, p, p, m, m));
    Identification found{model, block(noise, 0, p, p, m), entries_of(projection.singular_values()), block_size};
    if (moments.added_noise.empty()) return found;
    for (const double share : {1.0, 0.97, 0.9, 0.7, 0.4}) {
        if (remove_white_noise(found, share * diagonal_matrix(moments.added_noise), execution)) break;
    }
    return found;
}

Identification identify(const Trials& y, const IdentifyOptions& options, const Execution& execution) {
    const Standardized data = standardize(y, true, execution);
    Identification found = identify_standard(data.trials, options, execution);
    found.model = data.units.to_original(std::move(found.model));
    found.S = scaled({}, found.S, data.units.scale);
    return found;
}

}  // namespace voxspan
