// Arithmetic on Matrix.
#pragma once

#include <vector>

#include "kernels/linalg/blocks.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan {

Matrix operator*(const Matrix& a, const Matrix& b);
Matrix operator*(double factor, Matrix a);
Matrix& operator+=(Matrix& a, const Matrix& b);
Matrix operator+(Matrix a, const Matrix& b);
Matrix operator-(Matrix a, const Matrix& b);

/// Rows that someone else owns, `stride` numbers apart. They may overlap.
struct RowView {
    const double* entries;
    std::size_t stride;
};

/// out += a b
void add_product(Matrix& out, RowView a, const Matrix& b);

/// out += a'b, where both have `count` rows.
void add_cross_product(Matrix& out, RowView a, RowView b, std::size_t count);

/// out += a b', for two vectors of any shape.
inline void add_outer(Matrix& out, const Matrix& a, const Matrix& b) {
    add_cross_product(out, {a.data(), 0}, {b.data(), 0}, 1);
}

Matrix identity(std::size_t order);
Matrix diagonal_matrix(Span<const double> entries);
std::vector<double> diagonal_of(const Matrix& a);
bool is_diagonal(const Matrix& a);

inline Matrix column(Span<const double> entries) { return Matrix(entries, 1); }
inline std::vector<double> entries_of(const Matrix& a) { return {a.data(), a.data() + a.size()}; }

/// A square matrix, from rows that lie `stride` apart.
inline Matrix compact(const double* rows, std::size_t stride, std::size_t order) {
    return block(Matrix({rows, order * stride}, stride), 0, 0, order, order);
}

/// The rows and the columns of `a` with these indices.
Matrix select(const Matrix& a, const std::vector<std::size_t>& rows, const std::vector<std::size_t>& columns);
Matrix select_rows(const Matrix& a, const std::vector<std::size_t>& rows);

/// diag(left) a diag(right); an empty factor stands for I.
Matrix scaled(Span<const double> left, Matrix a, Span<const double> right = {});

/// (a + a') / 2
Matrix symmetrized(Matrix a);

/// a M a', exactly symmetric.
Matrix congruence(const Matrix& a, const Matrix& M);

double trace(const Matrix& a);
double squared_norm(const Matrix& a);
bool is_finite(Span<const double> entries);

}  // namespace voxspan
