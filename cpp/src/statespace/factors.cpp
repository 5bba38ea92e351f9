#include "statespace/factors.hpp"

#include <algorithm>
#include <cmath>

#include "platform/lapack.hpp"
#include "platform/require.hpp"

namespace voxspan {

Cholesky::Cholesky(const Matrix& a) : L_(lapack::cholesky(a)) {
    for (std::size_t i = 0; L_ && i < a.rows(); ++i) {
        if ((*L_)(i, i) * (*L_)(i, i) < voxspan::least_pivot(a(i, i))) L_.reset();
    }
}

double Cholesky::least_pivot() const {
    if (!L_) return 0.0;
    const std::vector<double> diagonal = diagonal_of(*L_);
    const double least = *std::min_element(diagonal.begin(), diagonal.end());
    return least * least;
}

const Matrix& Cholesky::root() const {
    require(succeeded(),
            "a covariance of y or of its states is singular; lower the order, or leave out channels that "
            "repeat others");
    return *L_;
}

Cholesky raised_cholesky(const Matrix& a) {
    Cholesky found(a);
    for (double pivots = 2.0; !found.succeeded() && pivots < 1e7; pivots *= 100) {
        Matrix raised = a;
        for (std::size_t i = 0; i < a.rows(); ++i) raised(i, i) += pivots * least_pivot(a(i, i));
        found = Cholesky(raised);
    }
    return found;
}

Matrix solve_positive(const Matrix& a, const Matrix& b) {
    const Cholesky found = raised_cholesky(a);
    return solve_triangular<true>(found.root(), solve_triangular(found.root(), b));
}

Matrix least_squares(const Matrix& a, const Matrix& b) {
    const Matrix columns = transposed(a);
    std::vector<double> scales(a.columns());
    for (std::size_t j = 0; j < scales.size(); ++j) {
        const double* entries = columns.row(j).data();
        scales[j] = 1 / std::sqrt(sum_of_products(entries, entries, a.rows()) + 1e-300);
    }
    return scaled(scales, lapack::least_squares(scaled({}, a, scales), b, std::sqrt(least_pivot(1.0))));
}

SingularPairs<Matrix> left_singular_pairs(const Matrix& square) {
    const lapack::Spectrum pairs = lapack::left_singular_pairs(square);
    return {Matrix(pairs.values, pairs.values.size()), transposed(pairs.vectors)};
}

Matrix semidefinite_root(const Matrix& a) {
    Matrix L = floored_cholesky(a);
    for (std::size_t i = 0; i < a.rows(); ++i) {
        if (L(i, i) * L(i, i) <= 2 * least_pivot(a(i, i))) L(i, i) = 0.0;
    }
    return L;
}

bool is_positive_definite(Matrix a, double shift, Span<const double> scales) {
    for (std::size_t i = 0; i < a.rows(); ++i) a(i, i) += shift * scales[i];
    const std::vector<double> pivots = diagonal_of(is_diagonal(a) ? a : semidefinite_root(a));
    return std::all_of(pivots.begin(), pivots.end(), [](double pivot) { return pivot > 0.0; });
}

Matrix raise_eigenvalues(const Matrix& a, double floor) {
    lapack::Spectrum spectrum = lapack::symmetric_eigenpairs(a);
    for (double& value : spectrum.values) value = std::max(value, floor);
    return symmetrized(transposed(spectrum.vectors) * scaled(spectrum.values, spectrum.vectors));
}

Matrix semidefinite(Matrix a) {
    const std::vector<double> diagonal = diagonal_of(a), scales(a.rows(), trace(a) + 1e-280);
    const bool negative = *std::min_element(diagonal.begin(), diagonal.end()) < 0.0;
    if (!is_finite(a) || (!negative && is_positive_definite(a, 1e-12, scales))) return a;
    return raise_eigenvalues(a, 0.0);
}

}  // namespace voxspan
