// The algebra of one matrix at a time, with the vectors along its rows. Rows are padded with zeros to whole vectors.
#pragma once

#include "kernels/linalg/product.hpp"
#include "kernels/simd/tiles.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

constexpr size_t row_lanes = lane_count<Doubles>;

constexpr size_t vectors_for(size_t columns) { return (columns + row_lanes - 1) / row_lanes; }

/// As `store`, but the compiler knows that it changes only doubles, and keeps sizes and pointers in registers.
inline void put(double* destination, Doubles value) {
    typedef double Unaligned __attribute__((vector_size(sizeof(Doubles)), aligned(alignof(double))));
    *reinterpret_cast<Unaligned*>(destination) = value;
}

/// A view of a matrix whose rows start `stride` numbers apart.
struct Rows {
    double* entries;
    size_t stride;

    double* row(size_t i) const { return entries + i * stride; }
    double& operator()(size_t i, size_t j) const { return entries[i * stride + j]; }
    Rows from(size_t i, size_t j = 0) const { return {row(i) + j, stride}; }
    operator StridedMatrix() const { return {entries, stride, 1}; }
    StridedMatrix transposed() const { return {entries, 1, stride}; }
    Doubles vector(size_t i, size_t v) const { return load<Doubles>(row(i) + v * row_lanes); }
    void set(size_t i, size_t v, Doubles value) const { put(row(i) + v * row_lanes, value); }
};

/// Padded rows that start as zeros.
class RowBuffer : Buffer<double>, public Rows {
public:
    RowBuffer(size_t rows, size_t columns)
        : Buffer(rows * vectors_for(columns) * row_lanes), Rows{data(), vectors_for(columns) * row_lanes} {
        fill(entries, rows * stride, 0.0);
    }
};

/// Hands out the rows of a buffer in turn.
class RowSupply {
public:
    explicit RowSupply(Rows rows) : rest_(rows) {}

    Rows take(size_t count) {
        const Rows taken = rest_;
        rest_ = rest_.from(count);
        return taken;
    }

private:
    Rows rest_;
};

inline void copy_rows(Rows destination, Rows source, size_t rows, size_t columns) {
    for (size_t i = 0; i < rows; ++i) {
        size_t v = 0;
        for (; v < columns / row_lanes; ++v) destination.set(i, v, source.vector(i, v));
        for (size_t j = 0; j + 1 < row_lanes; ++j) {
            if (j < columns % row_lanes) destination(i, v * row_lanes + j) = source(i, v * row_lanes + j);
        }
    }
}

/// Rows without padding. The kernels only read those that the caller holds constant.
inline Rows dense(const double* entries, size_t columns) { return {const_cast<double*>(entries), columns}; }

template <class Width>
constexpr size_t tile_width = 3;
template <size_t N>
constexpr size_t tile_width<Fixed<N>> = N;

/// What a product is added to, or taken from.
struct Base {
    Rows rows{nullptr, 0};
    int sign = 0;  ///< of the product; 0 if there is no base
};

inline Base plus(Rows rows) { return {rows, 1}; }
inline Base minus(Rows rows) { return {rows, -1}; }

/// out = left right, or base + left right, or base - left right. `right` has `inner` rows of `width` vectors.
/// `lower` allows it to leave out what is above the diagonal.
template <class Width>
VOXSPAN_INLINE inline void multiply(Rows out, const StridedMatrix& left, Rows right, size_t rows, size_t inner,
                                    Width width, const Base& base = {}, bool lower = false) {
    const StridedMatrix a = left;
    for_pieces<tile_width<Width>>(0, width, [&](auto columns, size_t v) VOXSPAN_INLINE {
        constexpr size_t wide = decltype(columns){};
        constexpr size_t tall = 4 * wide + 4 <= vector_registers ? 4 : 2;
        for_pieces<tall>(lower ? v * row_lanes : 0, rows, [&](auto height, size_t top) VOXSPAN_INLINE {
            tile<decltype(height){}, wide>(
                inner, [](size_t, size_t) { return Doubles{}; },
                [&](size_t i, size_t k) { return a.entries[(top + i) * a.row_step + k * a.column_step]; },
                [&](size_t k, size_t j) { return right.vector(k, v + j); },
                [&](size_t i, size_t j, Doubles sum) {
                    if (base.sign != 0) sum = base.rows.vector(top + i, v + j) + static_cast<double>(base.sign) * sum;
                    out.set(top + i, v + j, sum);
                });
        });
    });
}

/// As `multiply`, where the rows are many enough to repay a call, which keeps the code small.
template <class Width>
__attribute__((noinline)) void multiply_batch(Rows out, const StridedMatrix& left, Rows right, size_t rows,
                                              size_t inner, Width width, const Base& base = {}) {
    multiply(out, left, right, rows, inner, width, base);
}

enum class Onto { nothing, plus };

/// out = M'x, or out += M'x. Recursions wait for this, so even and odd rows are summed side by side.
template <Onto onto = Onto::nothing, class Width>
VOXSPAN_INLINE inline void combine(double* out, const double* x, Rows M, size_t rows, Width width) {
    for_pieces<tile_width<Width>>(0, width, [&](auto columns, size_t v) VOXSPAN_INLINE {
        constexpr size_t wide = decltype(columns){};
        Doubles even[wide] = {}, odd[wide] = {};
        if (onto == Onto::plus) {
            VOXSPAN_UNROLL for (size_t j = 0; j < wide; ++j) even[j] = load<Doubles>(out + (v + j) * row_lanes);
        }
        for (size_t k = 0; k + 1 < rows; k += 2) {
            VOXSPAN_UNROLL for (size_t j = 0; j < wide; ++j) {
                even[j] += x[k] * M.vector(k, v + j);
                odd[j] += x[k + 1] * M.vector(k + 1, v + j);
            }
        }
        VOXSPAN_UNROLL for (size_t j = 0; j < wide; ++j) {
            if (rows % 2) odd[j] += x[rows - 1] * M.vector(rows - 1, v + j);
            put(out + (v + j) * row_lanes, even[j] + odd[j]);
        }
    });
}

/// a'b, for rows of `width` vectors.
inline double inner_product(const double* a, const double* b, size_t width) {
    Doubles sum = load<Doubles>(a) * load<Doubles>(b);
    for (size_t v = 1; v < width; ++v) sum += load<Doubles>(a + v * row_lanes) * load<Doubles>(b + v * row_lanes);
    return sum_lanes(sum);
}

/// out = base + factor x
inline void add_multiple(double* out, const double* base, double factor, const double* x, size_t width) {
    for (size_t j = 0; j < width * row_lanes; j += row_lanes) {
        put(out + j, load<Doubles>(base + j) + factor * load<Doubles>(x + j));
    }
}

/// out = factor x
inline void scale(double* out, double factor, const double* x, size_t width) {
    for (size_t j = 0; j < width * row_lanes; j += row_lanes) put(out + j, factor * load<Doubles>(x + j));
}

/// out = base - a b'
inline void subtract_outer(Rows out, Rows base, const double* a, const double* b, size_t rows, size_t width) {
    for (size_t v = 0; v < width; ++v) {
        const Doubles part = load<Doubles>(b + v * row_lanes);
        for (size_t i = 0; i < rows; ++i) out.set(i, v, base.vector(i, v) - a[i] * part);
    }
}

/// Copies the lower triangle to the upper.
inline void mirror(Rows M, size_t order) {
    for (size_t i = 1; i < order; ++i) {
        VOXSPAN_UNROLL for (size_t j = 0; j < i; ++j) M(j, i) = M(i, j);
    }
}

/// As `multiply`, for a result that is symmetric. It comes out exactly so: under an unstable A, the recursions would
/// amplify any difference between the two triangles.
template <class Width>
VOXSPAN_INLINE inline void multiply_symmetric(Rows out, const StridedMatrix& left, Rows right, size_t order,
                                              Width width, const Base& base = {}) {
    multiply(out, left, right, order, order, width, base, true);
    mirror(out, order);
    // Rows of more than one tile have had their padding skipped, along with the upper triangle.
    if (width <= tile_width<Width>) return;
    for (size_t i = 0; i < order; ++i) fill(out.row(i) + order, width * row_lanes - order, 0.0);
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
