#include "kernels/subspace/subspace.hpp"

#include "kernels/linalg/eigen.hpp"
#include "kernels/linalg/gram.hpp"
#include "kernels/linalg/rank.hpp"
#include "kernels/signal/lane_frames.hpp"

namespace voxspan::kernels::subspace::VOXSPAN_ISA {
namespace {

constexpr size_t lanes = lane_count<Doubles>;

/// The Gram matrices of one vector of frames, each frame divided by its summed magnitudes so that any amplitude stays
/// in range.
class ScaledGram {
public:
    ScaledGram(const Frames<double>& frames, size_t m)
        : frames_(frames), x_(frames.length), storage_(m * m), G{storage_.data(), m} {}

    void compute(size_t first) {
        gather_frames(frames_, first, x_.data());
        Doubles total{};
        for (size_t i = 0; i < frames_.length; ++i) total += abs(x_[i]);
        scale = max(total, broadcast<Doubles>(1e-300));
        const Doubles inverse = 1 / scale;
        for (size_t i = 0; i < frames_.length; ++i) x_[i] *= inverse;
        toeplitz_gram(x_.data(), frames_.length, G);
    }

private:
    Frames<double> frames_;
    Buffer<Doubles> x_;
    Buffer<Doubles> storage_;

public:
    LaneMatrix<Doubles> G;
    Doubles scale{};
};

// X = U S V' gives G = V S^2 V'.
void singular_pairs(const Frames<double>& frames, size_t m, double* values, double* vectors) {
    ScaledGram gram(frames, m);
    const Buffer<Doubles> workspace(Eigensolver<Doubles>::workspace_size(m));
    Eigensolver<Doubles> eigen(m, workspace.data());
    for (size_t first = 0; first < frames.count; first += lanes) {
        gram.compute(first);
        eigen.solve(gram.G);
        for (size_t k = 0; k < m; ++k) {
            const Mask<Doubles> rank = rank_of(eigen.values(), k, m);
            const Doubles sigma = gram.scale * sqrt(max(eigen.values()[k], Doubles{}));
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

/// Adds the terms of v'Gv that come from `Rows` rows of G's lower triangle, for the matrix in one lane of G.
/// v is (m, Width), with a different direction in each lane. Blocks of rows and directions share their loads.
template <size_t Rows, size_t Width>
void add_quadratic_terms(LaneMatrix<Doubles> G, size_t lane, size_t top, const Doubles* v,
                         Sums<Doubles, Width>& totals) {
    Sums<Doubles, Width> left[Rows];  // sum over j < i of G(i, j) v_j
    const auto add = [&](size_t i, size_t j) {
        for (size_t k = 0; k < Width; ++k) left[i][k] += G(top + i, j)[lane] * v[j * Width + k];
    };
    for (size_t j = 0; j < top; ++j) unrolled<Rows>([&](size_t i) { add(i, j); });
    unrolled<Rows>([&](auto i) {
        unrolled<i>([&](size_t j) { add(i, top + j); });
        for (size_t k = 0; k < Width; ++k) {
            const Doubles v_i = v[(top + i) * Width + k];
            totals[k] += v_i * (2 * left[i][k] + G(top + i, top + i)[lane] * v_i);
        }
    });
}

/// |X v| = sqrt(v'Gv) for `Width` vectors of directions, of which the first `count` are real. v is workspace.
template <size_t Width>
void measure_directions(const ScaledGram& gram, size_t lane, const double* directions, size_t stride, size_t count,
                        Doubles* v, double* norms) {
    for (size_t i = 0; i < gram.G.order; ++i) {
        for (size_t k = 0; k < Width; ++k) v[i * Width + k] = load<Doubles>(directions + i * stride + k * lanes);
    }
    Sums<Doubles, Width> totals;
    in_blocks<4>(gram.G.order,
                 [&](auto rows, size_t top) { add_quadratic_terms<rows, Width>(gram.G, lane, top, v, totals); });
    double found[Width * lanes];
    for (size_t k = 0; k < Width; ++k) store(found + k * lanes, gram.scale[lane] * sqrt(max(totals[k], Doubles{})));
    for (size_t k = 0; k < min(count, Width * lanes); ++k) norms[k] = found[k];
}

void norms_along(const Frames<double>& frames, size_t m, const Directions& directions, double* norms) {
    constexpr size_t widest = 3;
    ScaledGram gram(frames, m);
    const Buffer<Doubles> v(m * widest);
    for (size_t t = 0; t < frames.count; ++t) {
        if (t % lanes == 0) gram.compute(t);
        const size_t first = directions.boundaries[t];
        const size_t columns = directions.boundaries[t + 1] - first;
        in_blocks<widest>(round_up(columns, lanes) / lanes, [&](auto width, size_t vector) {
            const size_t column = vector * lanes;
            measure_directions<width>(gram, t % lanes, directions.entries + first * m + column, columns,
                                      columns - column, v.data(), norms + first + column);
        });
    }
}

}  // namespace
}  // namespace voxspan::kernels::subspace::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
subspace::Subspace compiled<subspace::Subspace, this_instruction_set>() {
    using namespace subspace::VOXSPAN_ISA;
    return {singular_pairs, norms_along};
}

}  // namespace voxspan::kernels
