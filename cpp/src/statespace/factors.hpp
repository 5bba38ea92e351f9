// Factorisations of a Matrix. A factorisation that fails says so.
#pragma once

#include <optional>

#include "kernels/linalg/factor.hpp"
#include "statespace/algebra.hpp"

namespace voxspan {

/// L L' = a, for a lower triangular L.
class Cholesky {
public:
    explicit Cholesky(const Matrix& a);

    /// Whether `a` is positive definite by more than rounding.
    bool succeeded() const { return L_.has_value(); }

    /// The least L(i, i)^2, or 0 after a failure.
    double least_pivot() const;

    /// @throws std::invalid_argument after a failure
    const Matrix& root() const;

private:
    std::optional<Matrix> L_;
};

inline Cholesky cholesky(const Matrix& a) { return Cholesky(a); }

/// For an `a` that may be singular: its diagonal is raised by the least share that lets the factorisation succeed.
/// It fails if `a` is further from positive semi-definite than rounding explains.
Cholesky raised_cholesky(const Matrix& a);

/// a^-1 b, by raised_cholesky.
/// @throws std::invalid_argument if that fails
Matrix solve_positive(const Matrix& a, const Matrix& b);

/// The x that brings a x nearest to b. It leaves out what the columns of `a`, whatever their units, do not determine.
Matrix least_squares(const Matrix& a, const Matrix& b);

SingularPairs<Matrix> left_singular_pairs(const Matrix& square);

/// A lower triangular L with L L' = a, which has a zero column wherever a is singular. LAPACK has no such factor
/// that keeps the order of the rows.
Matrix semidefinite_root(const Matrix& a);

/// Whether a + shift diag(scales) is positive definite.
bool is_positive_definite(Matrix a, double shift, Span<const double> scales);

/// The symmetric `a`, with each eigenvalue raised to at least `floor`.
Matrix raise_eigenvalues(const Matrix& a, double floor);

/// The symmetric `a`, with its negative eigenvalues raised to zero unless they are negligible beside its trace.
Matrix semidefinite(Matrix a);

}  // namespace voxspan
