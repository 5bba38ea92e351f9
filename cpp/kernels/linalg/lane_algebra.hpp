// The algebra of small matrices, one matrix a lane.
#pragma once

#include "kernels/simd/tiles.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

inline Doubles ones() { return broadcast<Doubles>(1); }

/// A matrix in each lane that owns its entries, row after row. It starts as zeros.
class Matrices {
public:
    Matrices() = default;
    Matrices(size_t rows, size_t columns)
        : rows_(rows),
          columns_(columns),
          entries_(static_cast<Doubles*>(::operator new(rows * columns * sizeof(Doubles), alignment))) {
        fill(entries_, rows * columns, Doubles{});
    }
    Matrices(const Matrices& other) : Matrices(other.rows_, other.columns_) {
        copy(entries_, other.entries_, rows_ * columns_);
    }
    Matrices(Matrices&& other) noexcept { exchange(other); }
    Matrices& operator=(Matrices other) noexcept {
        exchange(other);
        return *this;
    }
    ~Matrices() { ::operator delete(entries_, alignment); }

    void exchange(Matrices& other) noexcept {
        swap(rows_, other.rows_);
        swap(columns_, other.columns_);
        swap(entries_, other.entries_);
    }

    size_t rows() const { return rows_; }
    size_t columns() const { return columns_; }
    Doubles* data() const { return entries_; }
    Doubles* row(size_t i) const { return entries_ + i * columns_; }
    Doubles& operator()(size_t i, size_t j) const { return entries_[i * columns_ + j]; }

private:
    static constexpr std::align_val_t alignment{64};
    size_t rows_ = 0, columns_ = 0;
    Doubles* entries_ = nullptr;
};

constexpr size_t lane_tile_columns = vector_registers / 8;

inline Matrices operator*(const Matrices& a, const Matrices& b) {
    Matrices out(a.rows(), b.columns());
    for_pieces<4>(0, a.rows(), [&](auto rows, size_t top) {
        for_pieces<2>(0, b.columns(), [&](auto columns, size_t left) {
            tile<decltype(rows){}, decltype(columns){}>(
                a.columns(), [](size_t, size_t) { return Doubles{}; },
                [&](size_t i, size_t k) { return a(top + i, k); }, [&](size_t k, size_t j) { return b(k, left + j); },
                [&](size_t i, size_t j, Doubles sum) { out(top + i, left + j) = sum; });
        });
    });
    return out;
}

inline Matrices operator-(Matrices a, const Matrices& b) {
    for (size_t i = 0; i < a.rows() * a.columns(); ++i) a.data()[i] -= b.data()[i];
    return a;
}

/// Which factor of a product is transposed.
enum class Form { ab, abt, atb };

/// Operations on matrices of p columns, without allocation. `Order` is Fixed<p> or size_t.
template <class Order>
struct SquareAlgebra {
    Order p;

    /// out(i, j) = entry(i, j)
    template <class Entry>
    VOXSPAN_INLINE void set(const Matrices& out, const Entry& entry) const {
        Doubles* entries = out.data();
        for (size_t i = 0; i < p; ++i) {
            for (size_t j = 0; j < p; ++j) entries[i * p + j] = entry(i, j);
        }
    }

    /// out = base + a b; no base stands for zero. `out` may be the base, but not a factor.
    template <Form form = Form::ab>
    void product(const Matrices& out, const Matrices& a, const Matrices& b, const Matrices* base = nullptr) const {
        multiply<form, false>(out.data(), a.data(), b.data(), base ? base->data() : nullptr, p);
    }

    /// The same, for a result that is known to be symmetric: about half the work.
    template <Form form = Form::ab>
    void symmetric(const Matrices& out, const Matrices& a, const Matrices& b, const Matrices* base = nullptr) const {
        multiply<form, true>(out.data(), a.data(), b.data(), base ? base->data() : nullptr, p);
    }

    template <Form form, bool Symmetric>
    __attribute__((noinline)) void multiply(Doubles* out, const Doubles* a, const Doubles* b, const Doubles* base,
                                            size_t inner) const {
        const size_t n = p;
        const auto run = [&](auto rows, auto columns, auto diagonal, size_t top, size_t left) VOXSPAN_INLINE {
            tile<decltype(rows){}, decltype(columns){}, decltype(diagonal){}>(
                inner, [&](size_t i, size_t j) { return base ? base[(top + i) * n + left + j] : Doubles{}; },
                [&](size_t i, size_t k) { return form == Form::atb ? a[k * n + top + i] : a[(top + i) * n + k]; },
                [&](size_t k, size_t j) { return form == Form::abt ? b[(left + j) * n + k] : b[k * n + left + j]; },
                [&](size_t i, size_t j, Doubles sum) {
                    out[(top + i) * n + left + j] = sum;
                    if (Symmetric) out[(left + j) * n + top + i] = sum;
                });
        };
        for_pieces<4>(0, n, [&](auto rows, size_t top) VOXSPAN_INLINE {
            for_pieces<lane_tile_columns>(0, Symmetric ? top : n, [&](auto columns, size_t left) VOXSPAN_INLINE {
                run(rows, columns, Fixed<0>{}, top, left);
            });
            if constexpr (Symmetric) run(rows, rows, Fixed<1>{}, top, top);
        });
    }

    /// out[j] = start(j) + sum over k < count of x[k] M[k][j], where M has p columns.
    template <class Start>
    VOXSPAN_INLINE void combine(Doubles* out, const Doubles* x, const Doubles* M, size_t count,
                                const Start& start) const {
        const size_t n = p;
        for_pieces<8>(0, n, [&](auto columns, size_t left) VOXSPAN_INLINE {
            tile<1, decltype(columns){}>(
                count, [&](size_t, size_t j) { return start(left + j); }, [&](size_t, size_t k) { return x[k]; },
                [&](size_t k, size_t j) { return M[k * n + left + j]; },
                [&](size_t, size_t j, Doubles sum) { out[left + j] = sum; });
        });
    }

    /// out = M'x. For a symmetric M that is M x.
    void apply_transposed(Doubles* out, const Matrices& M, const Doubles* x) const {
        combine(out, x, M.data(), p, [](size_t) { return Doubles{}; });
    }

    /// out = M x
    void apply(Doubles* out, const Matrices& M, const Doubles* x) const {
        for (size_t i = 0; i < p; ++i) out[i] = dot(M.row(i), x, p);
    }
};

/// M = L U with row exchanges, each lane making its own.
template <class Order>
class Factorization {
public:
    explicit Factorization(Order order) : p_(order), LU_(order, order), exchanges_(order * order / 2 + 1) {}

    /// Where the caller puts M.
    const Matrices& matrix() const { return LU_; }

    /// Crout's order of work: column k of L, then row k of U. The diagonal holds the inverse pivots.
    __attribute__((noinline)) void factor() {
        const size_t p = p_;
        Doubles* M = LU_.data();
        exchange_count_ = 0;
        determinant_ = ones();
        VOXSPAN_UNROLL for (size_t k = 0; k < p; ++k) {
            Doubles largest{};
            for (size_t i = k; i < p; ++i) {
                M[i * p + k] = reduced(M, i, k, k);
                largest = max(largest, abs(M[i * p + k]));
            }
            if (any(largest > tolerance * abs(M[k * p + k]))) choose_pivot(k);
            determinant_ *= M[k * p + k];
            const Doubles inverse = M[k * p + k] = 1 / M[k * p + k];
            for (size_t j = k + 1; j < p; ++j) M[k * p + j] = reduced(M, k, j, k);
            for (size_t i = k + 1; i < p; ++i) M[i * p + k] *= inverse;
        }
    }

    /// |det M|
    Doubles determinant() const { return abs(determinant_); }

    /// Row by row, x = M^-1 b; so out = B M'^-1.
    __attribute__((noinline)) void solve(Doubles* out, const Doubles* B, size_t rows) const {
        const size_t p = p_;
        const Doubles* M = LU_.data();
        if (exchange_count_ > 0) {
            copy(out, B, rows * p);
            B = out;
        }
        for (size_t index = 0; index < exchange_count_; ++index) {
            const Exchange& e = exchanges_[index];
            for (size_t r = 0; r < rows; ++r) swap_where(e.lanes, out[r * p + e.upper], out[r * p + e.lower]);
        }
        for_pieces<8>(0, rows, [&](auto height, size_t top) VOXSPAN_INLINE {
            Doubles* x = out + top * p;
            const auto substitute = [&](size_t i, const Doubles* start, size_t first, size_t count,
                                        bool divide) VOXSPAN_INLINE {
                tile<1, decltype(height){}>(
                    count, [&](size_t, size_t r) { return start[r * p + i]; },
                    [&](size_t, size_t k) { return -M[i * p + first + k]; },
                    [&](size_t k, size_t r) { return x[r * p + first + k]; },
                    [&](size_t, size_t r, Doubles sum) { x[r * p + i] = divide ? sum * M[i * p + i] : sum; });
            };
            for (size_t i = 0; i < p; ++i) substitute(i, B + top * p, 0, i, false);
            for (size_t i = p; i-- > 0;) substitute(i, x, i + 1, p - 1 - i, true);
        });
    }

    void solve(const Matrices& out, const Matrices& B) const { solve(out.data(), B.data(), p_); }

private:
    /// A pivot stays unless an entry below it is this much larger, which makes exchanges rare.
    static constexpr double tolerance = 8;

    struct Exchange {
        Mask<Doubles> lanes;
        size_t upper, lower;
    };

    static void swap_where(Mask<Doubles> lanes, Doubles& a, Doubles& b) {
        const Doubles held = a;
        a = lanes ? b : a;
        b = lanes ? held : b;
    }

    VOXSPAN_INLINE Doubles reduced(const Doubles* M, size_t i, size_t j, size_t count) const {
        Doubles sum = M[i * p_ + j];
        for (size_t k = 0; k < count; ++k) sum -= M[i * p_ + k] * M[k * p_ + j];
        return sum;
    }

    __attribute__((noinline)) void choose_pivot(size_t k) {
        for (size_t i = k + 1; i < p_; ++i) {
            const Mask<Doubles> lanes = abs(LU_(i, k)) > tolerance * abs(LU_(k, k));
            if (!any(lanes)) continue;
            exchanges_[exchange_count_++] = {lanes, k, i};
            for (size_t j = 0; j < p_; ++j) swap_where(lanes, LU_(k, j), LU_(i, j));
        }
    }

    Order p_;
    Matrices LU_;
    Buffer<Exchange> exchanges_;
    size_t exchange_count_ = 0;
    Doubles determinant_{};
};

}  // namespace voxspan::kernels::VOXSPAN_ISA
