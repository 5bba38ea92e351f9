#include "statespace/checks.hpp"

#include <algorithm>
#include <cmath>

#include "statespace/factors.hpp"

namespace voxspan {
namespace {

void check_matrix(const Matrix& a, const char* name, std::size_t rows, std::size_t columns, const char* because) {
    require(a.rows() == rows && a.columns() == columns, name, " must have shape (", rows, ", ", columns, ") ", because,
            ", not (", a.rows(), ", ", a.columns(), ")");
    require(is_finite(a), name, " must be finite, but has a NaN or an infinity");
}

void check_vector(Span<const double> x, const char* name, std::size_t size, const char* because) {
    require(x.size() == size, name, " must have length ", size, " ", because, ", not ", x.size());
    require(is_finite(x), name, " must be finite, but has a NaN or an infinity");
}

/// Each entry is judged beside its own variances, so that states and channels may differ in their units. The slack
/// admits the rounding that computing a singular covariance leaves.
void check_covariance(const Matrix& a, const char* name, std::size_t order, const char* because) {
    check_matrix(a, name, order, order, because);
    std::vector<double> scales = diagonal_of(a);
    const double largest = *std::max_element(scales.begin(), scales.end());
    for (double& scale : scales) scale = std::abs(scale) + 1e-6 * largest + 1e-280;
    for (std::size_t i = 0; i < order; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            require(
                a(i, j) == a(j, i) || std::abs(a(i, j) - a(j, i)) <= 1e-8 * std::sqrt(scales[i]) * std::sqrt(scales[j]),
                name, " must be symmetric, but its entries (", i, ", ", j, ") and (", j, ", ", i, ") differ");
        }
    }
    require(is_positive_definite(a, 1e-9, scales), name,
            " must be positive semi-definite, but has a negative eigenvalue");
}

}  // namespace

void check_model_size(std::size_t p, std::size_t m) {
    require(p >= 1 && p <= StateSpaceModel::max_order, "A must have from 1 to ", StateSpaceModel::max_order,
            " rows, not ", p);
    require(m >= 1 && m <= StateSpaceModel::max_outputs, "C must have from 1 to ", StateSpaceModel::max_outputs,
            " rows, not ", m);
}

void validate(const StateSpaceModel& model) {
    const std::size_t p = model.order(), m = model.outputs();
    check_model_size(p, m);
    check_matrix(model.A, "A", p, p, "to be square");
    check_matrix(model.C, "C", m, p, "to match A");
    check_covariance(model.Q, "Q", p, "to match A");
    check_covariance(model.R, "R", m, "to match the rows of C");
    check_vector(model.initial_mean, "initial_mean", p, "to match A");
    if (!model.diffuse) check_covariance(model.initial_covariance, "initial_covariance", p, "to match A");
    check_vector(model.offset, "offset", m, "to match the rows of C");
}

std::size_t check_series(Series y, std::size_t outputs, Name name, const char* row) {
    constexpr double largest = 1e100;
    require(y.size() % outputs == 0, name, " must hold ", outputs, " values for each ", row, ", but has ", y.size());
    const double* bad = std::find_if(y.begin(), y.end(), [](double value) { return std::abs(value) > largest; });
    if (bad != y.end()) {
        const std::size_t at = (bad - y.begin()) / outputs;
        require(!std::isinf(*bad), name, " has an infinite value at ", row, " ", at, "; mark a missing value with NaN");
        require(false, name, " has the value ", *bad, " at ", row, " ", at, "; the limit is ", largest);
    }
    return y.size() / outputs;
}

}  // namespace voxspan
