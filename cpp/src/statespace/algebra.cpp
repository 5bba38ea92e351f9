#include "statespace/algebra.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/linalg/product.hpp"
#include "platform/dispatch.hpp"

namespace voxspan {

Matrix operator*(const Matrix& a, const Matrix& b) {
    Matrix out(a.rows(), b.columns());
    add_product(out, {a.data(), a.columns()}, b);
    return out;
}

Matrix operator*(double factor, Matrix a) {
    for (double& entry : Span<double>(a)) entry *= factor;
    return a;
}

Matrix& operator+=(Matrix& a, const Matrix& b) {
    std::transform(a.data(), a.data() + a.size(), b.data(), a.data(), std::plus<>());
    return a;
}

Matrix operator+(Matrix a, const Matrix& b) { return std::move(a += b); }

Matrix operator-(Matrix a, const Matrix& b) {
    std::transform(a.data(), a.data() + a.size(), b.data(), a.data(), std::minus<>());
    return a;
}

void add_product(Matrix& out, RowView a, const Matrix& b) {
    dispatch<kernels::DenseAlgebra>().add_product(out.data(), {a.entries, a.stride, 1}, b.data(), b.columns(),
                                                  out.rows(), b.rows(), out.columns());
}

void add_cross_product(Matrix& out, RowView a, RowView b, std::size_t count) {
    dispatch<kernels::DenseAlgebra>().add_product(out.data(), {a.entries, 1, a.stride}, b.entries, b.stride, out.rows(),
                                                  count, out.columns());
}

Matrix identity(std::size_t order) { return diagonal_matrix(std::vector<double>(order, 1.0)); }

Matrix diagonal_matrix(Span<const double> entries) {
    Matrix a(entries.size(), entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) a(i, i) = entries[i];
    return a;
}

std::vector<double> diagonal_of(const Matrix& a) {
    std::vector<double> entries(a.rows());
    for (std::size_t i = 0; i < a.rows(); ++i) entries[i] = a(i, i);
    return entries;
}

bool is_diagonal(const Matrix& a) {
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < a.columns(); ++j) {
            if (i != j && a(i, j) != 0.0) return false;
        }
    }
    return true;
}

Matrix select(const Matrix& a, const std::vector<std::size_t>& rows, const std::vector<std::size_t>& columns) {
    Matrix part(rows.size(), columns.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < columns.size(); ++j) part(i, j) = a(rows[i], columns[j]);
    }
    return part;
}

Matrix select_rows(const Matrix& a, const std::vector<std::size_t>& rows) {
    Matrix part(rows.size(), a.columns());
    for (std::size_t i = 0; i < rows.size(); ++i) std::copy_n(a.row(rows[i]).data(), a.columns(), part.row(i).data());
    return part;
}

Matrix scaled(Span<const double> left, Matrix a, Span<const double> right) {
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < a.columns(); ++j) {
            a(i, j) *= (left.empty() ? 1.0 : left[i]) * (right.empty() ? 1.0 : right[j]);
        }
    }
    return a;
}

Matrix symmetrized(Matrix a) {
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < i; ++j) a(i, j) = a(j, i) = (a(i, j) + a(j, i)) / 2;
    }
    return a;
}

Matrix congruence(const Matrix& a, const Matrix& M) { return symmetrized(a * M * transposed(a)); }

double trace(const Matrix& a) {
    double sum = 0.0;
    for (std::size_t i = 0; i < a.rows(); ++i) sum += a(i, i);
    return sum;
}

double squared_norm(const Matrix& a) { return sum_of_products(a.data(), a.data(), a.size()); }

bool is_finite(Span<const double> entries) {
    return std::all_of(entries.begin(), entries.end(), [](double entry) { return std::isfinite(entry); });
}

}  // namespace voxspan
