#include "kernels/subspace.hpp"

#include "kernels/eigen.hpp"
#include "kernels/gram.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {
namespace {

constexpr size_t lanes = lane_count<Doubles>;

/// The Gram matrices of one vector of frames, each frame divided by its peak so that any amplitude stays in range.
class ScaledGram {
public:
    ScaledGram(const Frames<double>& frames, size_t m)
        : frames_(frames), x_(frames.length), storage_(m * m), G{storage_.data(), m} {}

    void compute(size_t first) {
        gather_frames(frames_, first, x_.data());
        peak = broadcast<Doubles>(1e-300);
        for (size_t i = 0; i < frames_.length; ++i) peak = max(peak, abs(x_[i]));
        const Doubles inverse = 1 / peak;
        for (size_t i = 0; i < frames_.length; ++i) x_[i] *= inverse;
        toeplitz_gram(x_.data(), frames_.length, G);
    }

private:
    Frames<double> frames_;
    Buffer<Doubles> x_;
    Buffer<Doubles> storage_;

public:
    LaneMatrix<Doubles> G;
    Doubles peak{};
};

/// How many of the values come before values[k] in falling order; equal ones keep their order.
Mask<Doubles> rank_of(const Doubles* values, size_t k, size_t m) {
    Mask<Doubles> rank{};
    for (size_t j = 0; j < k; ++j) rank -= values[j] >= values[k];
    for (size_t j = k + 1; j < m; ++j) rank -= values[j] > values[k];
    return rank;
}

// X = U S V' gives G = V S^2 V'.
void singular_pairs(const Frames<double>& frames, size_t m, double* values, double* vectors) {
    ScaledGram gram(frames, m);
    Eigensolver<Doubles> eigen(m);
    for (size_t first = 0; first < frames.count; first += lanes) {
        gram.compute(first);
        eigen.solve(gram.G);
        for (size_t k = 0; k < m; ++k) {
            const Mask<Doubles> rank = rank_of(eigen.values(), k, m);
            const Doubles sigma = gram.peak * sqrt(max(eigen.values()[k], Doubles{}));
            Doubles* v = eigen.vectors().row(k);
            const auto negative = v[0] < 0;
            for (size_t j = 0; j < m; ++j) v[j] = negative ? -v[j] : v[j];
            for (size_t lane = 0; lane < min(lanes, frames.count - first); ++lane) {
                const size_t place = (first + lane) * m + rank[lane];
                values[place] = sigma[lane];
                for (size_t j = 0; j < m; ++j) vectors[place * m + j] = v[j][lane];
            }
        }
    }
}

/// v'Gv for the matrix in one lane of G, with a different v in each lane of the result.
Doubles quadratic_form(LaneMatrix<Doubles> G, size_t lane, const Doubles* v) {
    Doubles total{};
    for (size_t i = 0; i < G.order; ++i) {
        const Doubles* row = G.row(i);
        Doubles below_diagonal{};
        for (size_t j = 0; j < i; ++j) below_diagonal += row[j][lane] * v[j];
        total += v[i] * (2 * below_diagonal + row[i][lane] * v[i]);
    }
    return total;
}

// |X v|^2 = v'Gv, so X needs no decomposition.
void norms_along(const Frames<double>& frames, size_t m, const Directions& directions, double* norms) {
    ScaledGram gram(frames, m);
    const Buffer<Doubles> v(m);
    for (size_t t = 0; t < frames.count; ++t) {
        const size_t lane = t % lanes;
        if (lane == 0) gram.compute(t);
        const size_t first = directions.boundaries[t];
        const size_t columns = directions.boundaries[t + 1] - first;
        for (size_t column = 0; column < columns; column += lanes) {
            for (size_t i = 0; i < m; ++i) v[i] = load<Doubles>(directions.entries + first * m + i * columns + column);
            const Doubles norm = gram.peak[lane] * sqrt(max(quadratic_form(gram.G, lane, v.data()), Doubles{}));
            for (size_t k = 0; k < min(lanes, columns - column); ++k) norms[first + column + k] = norm[k];
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
Subspace compiled<Subspace, VOXSPAN_ISA::this_instruction_set>() {
    return {VOXSPAN_ISA::singular_pairs, VOXSPAN_ISA::norms_along};
}

}  // namespace voxspan::kernels
