#pragma once

#include <cstddef>
#include <initializer_list>
#include <stdexcept>
#include <vector>

#include "voxspan/span.hpp"

namespace voxspan {

/// A dense matrix that owns its entries, stored row after row. It is as safe between threads as a std::vector.
template <class T>
class MatrixOf {
public:
    MatrixOf() = default;
    /// A matrix of zeros.
    MatrixOf(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), entries_(rows * columns) {}
    /// A copy of whole rows, each `columns` long.
    /// @throws std::invalid_argument if the entries do not fill whole rows
    MatrixOf(Span<const T> entries, std::size_t columns)
        : rows_(columns ? entries.size() / columns : 0), columns_(columns), entries_(entries.begin(), entries.end()) {
        if (rows_ * columns_ != size()) throw std::invalid_argument("the entries of a matrix must fill whole rows");
    }
    /// A matrix written out, as in Matrix{{1, 2}, {3, 4}}.
    /// @throws std::invalid_argument if the rows differ in length
    MatrixOf(std::initializer_list<std::initializer_list<T>> rows)
        : rows_(rows.size()), columns_(rows_ ? rows.begin()->size() : 0) {
        for (const auto& values : rows) {
            if (values.size() != columns_) throw std::invalid_argument("the rows of a matrix must be equally long");
            entries_.insert(entries_.end(), values);
        }
    }

    /// Becomes a matrix of zeros, in the memory that it has if that is enough.
    void reshape(std::size_t rows, std::size_t columns) {
        entries_.assign(rows * columns, T{});
        rows_ = rows;
        columns_ = columns;
    }

    std::size_t rows() const { return rows_; }
    std::size_t columns() const { return columns_; }
    std::size_t size() const { return entries_.size(); }

    T* data() { return entries_.data(); }
    const T* data() const { return entries_.data(); }
    T& operator()(std::size_t row, std::size_t column) { return entries_[row * columns_ + column]; }
    const T& operator()(std::size_t row, std::size_t column) const { return entries_[row * columns_ + column]; }
    Span<T> row(std::size_t index) { return {data() + index * columns_, columns_}; }
    Span<const T> row(std::size_t index) const { return {data() + index * columns_, columns_}; }

private:
    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
    std::vector<T> entries_;
};

using Matrix = MatrixOf<double>;

}  // namespace voxspan
