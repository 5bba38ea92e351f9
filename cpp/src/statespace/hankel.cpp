#include "statespace/hankel.hpp"

#include <algorithm>
#include <cmath>

#include "platform/lapack.hpp"
#include "platform/parallel.hpp"
#include "statespace/algebra.hpp"

namespace voxspan {
namespace {

/// out += a'b in pieces of some milliseconds.
void add_cross_product_paced(Matrix& out, RowView a, RowView b, std::size_t count, const Execution& execution) {
    const std::size_t piece = std::max<std::size_t>(16, 50'000'000 / (out.size() + 1));
    for (std::size_t first = 0; first < count; first += piece) {
        checkpoint(execution);
        add_cross_product(out, {a.entries + first * a.stride, a.stride}, {b.entries + first * b.stride, b.stride},
                          std::min(piece, count - first));
    }
}

/// The runs of at least `length` steps in which nothing is missing.
std::vector<Series> whole_stretches(const StandardTrials& trials, std::size_t length) {
    std::vector<Series> stretches;
    for (const Matrix& trial : trials) {
        const std::size_t m = trial.columns();
        for (std::size_t first = 0; first < trial.rows();) {
            const Series rest = Series(trial).slice(first * m);
            const double* gap = std::find_if(rest.begin(), rest.end(), [](double value) { return std::isnan(value); });
            const std::size_t steps = (gap - rest.begin()) / m;
            if (steps >= length) stretches.push_back(rest.slice(0, steps * m));
            first += steps + 1;
        }
    }
    return stretches;
}

/// Means over different pairs need not fit together, and their scatter would pass for correlation. So they get the
/// white noise that zeros in the gaps would bring if the values present were scaled up to keep the covariances, and
/// more if they are still not positive semi-definite. That noise already pays for the gaps, so every window counts.
WindowMoments pairwise_moments(const StandardTrials& trials, std::size_t length, const Execution& execution) {
    const std::size_t m = trials.front().columns();
    const auto sums_of = [&](const auto& transform) {
        StandardTrials copies;
        for (const Matrix& trial : trials) {
            if (trial.rows() >= length) copies.push_back(transform(trial));
        }
        return window_sums({copies.begin(), copies.end()}, m, length, execution);
    };
    Matrix gram = sums_of(zero_filled);
    const Matrix pairs = sums_of([](Matrix trial) {
        for (double& value : Span<double>(trial)) value = std::isnan(value) ? 0.0 : 1.0;
        return trial;
    });
    for (std::size_t k = 0; k < gram.size(); ++k) gram.data()[k] /= std::max(pairs.data()[k], 1.0);
    const double windows = count_windows(trials, length);
    std::vector<double> noise(m);
    for (std::size_t i = 0; i < m; ++i) noise[i] = windows / std::max(pairs(i, i), 1.0) - 1;
    for (std::size_t i = 0; i < gram.rows(); ++i) gram(i, i) += noise[i % m];
    const double extra = 2 * std::max(-lapack::symmetric_eigenpairs(gram).values.back(), 0.0);
    for (double& variance : noise) variance += extra;
    return {gram + extra * identity(gram.rows()), count_windows(trials, length), noise};
}

}  // namespace

// Only the first block row takes a pass over the data. One block down a diagonal, each stretch loses the product at
// its start and gains the one at its end.
Matrix window_sums(const std::vector<Series>& stretches, std::size_t m, std::size_t length,
                   const Execution& execution) {
    const std::size_t size = m * length, shifted = size - m;
    Matrix top(m, size), starts(stretches.size(), shifted), ends(stretches.size(), shifted);
    for (std::size_t k = 0; k < stretches.size(); ++k) {
        const Series y = stretches[k];
        add_cross_product_paced(top, {y.data(), m}, {y.data(), m}, y.size() / m - length + 1, execution);
        std::copy_n(y.begin(), shifted, starts.row(k).data());
        std::copy_n(y.end() - shifted, shifted, ends.row(k).data());
    }
    Matrix lost(shifted, shifted), gained(shifted, shifted), sums(size, size);
    add_cross_product_paced(lost, {starts.data(), shifted}, {starts.data(), shifted}, starts.rows(), execution);
    add_cross_product_paced(gained, {ends.data(), shifted}, {ends.data(), shifted}, ends.rows(), execution);
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = i; j < size; ++j) {
            sums(j, i) = sums(i, j) =
                i < m ? top(i, j) : sums(i - m, j - m) + (gained(i - m, j - m) - lost(i - m, j - m));
        }
    }
    return sums;
}

std::size_t count_windows(const StandardTrials& trials, std::size_t length) {
    std::size_t windows = 0;
    for (const Matrix& trial : trials) windows += trial.rows() >= length ? trial.rows() - length + 1 : 0;
    return windows;
}

WindowMoments window_moments(const StandardTrials& trials, std::size_t length, const Execution& execution) {
    const std::size_t m = trials.front().columns(), all = count_windows(trials, length);
    const std::vector<Series> stretches = whole_stretches(trials, length);
    std::size_t whole = 0;
    for (const Series stretch : stretches) whole += stretch.size() / m - length + 1;
    const bool plenty = whole == all || (4 * whole >= all && whole >= 3 * m * length);
    if (!plenty) return pairwise_moments(trials, length, execution);
    return {(1.0 / whole) * window_sums(stretches, m, length, execution), whole, {}};
}

}  // namespace voxspan
