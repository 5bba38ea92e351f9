#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/span.hpp"

namespace voxspan {

/// A dense matrix that owns its entries, stored row after row.
template <class T>
class MatrixOf {
public:
    MatrixOf() = default;
    /// A matrix of zeros.
    MatrixOf(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), entries_(rows * columns) {}
    /// A copy of whole rows, each `columns` long.
    MatrixOf(Span<const T> entries, std::size_t columns)
        : rows_(entries.size() / columns), columns_(columns), entries_(entries.begin(), entries.end()) {}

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
