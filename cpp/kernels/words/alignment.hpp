// Local alignment of a query with one example, one example frame a lane.
//
// Every query frame t counts once, as background or as some example frame s. Measured from the background's cost,
//     A(t, s) = cost(t, s) + min(entry(t, s), A(t - 1, s - step) + step_costs[step])
// and the answer is the least A(t, s) + exit(t, s). A row depends only on the row before, so it is all vector work,
// and the word's end points need no search of their own.
#pragma once

#include "kernels/simd/lanes.hpp"
#include "kernels/words/matching.hpp"

namespace voxspan::kernels::words::VOXSPAN_ISA {

/// For staying on an example frame, moving to the next, and skipping one or two.
constexpr float step_costs[Matching::longest_step + 1] = {0.2f, 0.0f, 0.2f, 0.3f};
/// Added to squared distances: differences below the features' own randomness say little.
constexpr float jitter = 1.0f;
/// The background is made slightly dearer than it is, so that a word's faint edges go to the word.
constexpr float background_bias = 1.05f;
/// Leaving out an example's first or last frames costs this share of their distance from the background. It is
/// cheap where the recording itself starts or ends, since the word may have been cut there.
constexpr float omission_rate = 0.6f;
constexpr float truncation_rate = 0.15f;

class Aligner {
public:
    /// @param keep_rows  whether to store all of A, which `trace` needs, or only its last two rows
    Aligner(const Matching::Query& query, Columns<const float> example, float* workspace, bool keep_rows)
        : query_(query),
          example_(example),
          width_(round_up(example.count, lanes)),
          row_mask_(keep_rows ? ~size_t(0) : 1),
          costs_(workspace),
          before_(costs_ + block * width_),
          after_(before_ + width_),
          totals_(after_ + width_) {
        price_omissions();
    }

    /// Fills A, and returns the least cost.
    float run() {
        for (size_t s = 0; s < lanes + width_; ++s) totals_[s] = unreachable;
        Floats least = broadcast<Floats>(unreachable);
        for (size_t t = 0; t < query_.features.count; ++t) {
            if (t % block == 0) measure_block(t);
            least = min(least, advance(t));
        }
        return min_lanes(least);
    }

    /// The cheapest path, from its end back to its start. Returns its length.
    size_t trace(Matching::Pair* path) const {
        Matching::Pair at{};
        float least = unreachable;
        for (size_t t = 0; t < query_.features.count; ++t) {
            for (size_t s = 0; s < example_.count; ++s) {
                const float total = row(t + 1)[s] + exit_rate(t) * after_[s];
                if (total < least) least = total, at = {t, s};
            }
        }
        for (size_t length = 1;; ++length) {
            path[length - 1] = at;
            const float* previous = row(at.query) + at.example;
            size_t best = 0;
            for (size_t step = 1; step <= Matching::longest_step; ++step) {
                if (*(previous - step) + step_costs[step] < *(previous - best) + step_costs[best]) best = step;
            }
            if (entry_rate(at.query) * before_[at.example] <= *(previous - best) + step_costs[best]) return length;
            at = {at.query - 1, at.example - best};
        }
    }

private:
    static constexpr size_t lanes = lane_count<Floats>;
    static constexpr size_t features = Matching::feature_rows - 1;
    static constexpr size_t block = 6;  // query frames whose costs are found together
    static constexpr float unreachable = 1e30f;

    float entry_rate(size_t t) const { return t == 0 ? truncation_rate : omission_rate; }
    float exit_rate(size_t t) const { return t + 1 == query_.features.count ? truncation_rate : omission_rate; }

    /// Row t + 1 holds A(t, .). A vector of unreachable entries stands before each row.
    float* row(size_t index) const { return &totals_[(index & row_mask_) * (lanes + width_) + lanes]; }

    /// before[s] and after[s]: the summed distance from the background of the example's frames on each side of s.
    void price_omissions() {
        const float* squares = example_.entries + features * example_.stride;
        float passed = 0.0f;
        for (size_t s = 0; s < example_.count; ++s) {
            before_[s] = passed;
            after_[s] = passed += __builtin_sqrtf(squares[s]);
        }
        for (size_t s = 0; s < example_.count; ++s) after_[s] = passed - after_[s];
        for (size_t s = example_.count; s < width_; ++s) before_[s] = after_[s] = unreachable;
    }

    /// cost(t, s) = weight_t (d(q_t, e_s) - bias d(q_t, 0)), with d(q, e)^2 = |q|^2 + |e|^2 - 2 q'e + jitter.
    void measure_block(size_t first) {
        const float* q = query_.features.entries + first;
        const size_t q_stride = query_.features.stride;
        const float* weights = query_.weights + first;
        float q_squared[block], background[block];
        for (size_t i = 0; i < block; ++i) {
            q_squared[i] = q[features * q_stride + i] + jitter;
            background[i] = background_bias * __builtin_sqrtf(q_squared[i]);
        }
        // A tile of `block` query frames by two vectors of example frames fills the registers, and halves the loads.
        const size_t e_stride = example_.stride, width = width_;
        in_blocks<2>(width / lanes, [&](auto vectors, size_t vector) {
            const float* e = example_.entries + vector * lanes;
            Sums<Floats, block * vectors> products;
            for (size_t k = 0; k < features; ++k) {
                Floats along[vectors];
                for (size_t j = 0; j < vectors; ++j) along[j] = load<Floats>(e + k * e_stride + j * lanes);
                unrolled<block>([&](size_t i) {
                    for (size_t j = 0; j < vectors; ++j) products[j * block + i] += q[k * q_stride + i] * along[j];
                });
            }
            float* costs = costs_ + vector * lanes;
            unrolled<vectors>([&](size_t j) {
                const Floats e_squared = load<Floats>(e + features * e_stride + j * lanes);
                unrolled<block>([&](size_t i) {
                    const Floats distance = sqrt(q_squared[i] + e_squared - 2 * products[j * block + i]);
                    store(costs + i * width + j * lanes, weights[i] * (distance - background[i]));
                });
            });
        });
    }

    /// Computes A(t, .), and returns the cost of ending the word there.
    Floats advance(size_t t) {
        const float* previous = row(t);
        float* current = row(t + 1);
        const float* costs = &costs_[t % block * width_];
        const float entry = entry_rate(t);
        const float exit = exit_rate(t);
        const size_t width = width_;
        const float* before = before_;
        const float* after = after_;
        Floats least = broadcast<Floats>(unreachable);
        store(current - lanes, least);
        for (size_t s = 0; s < width; s += lanes) {
            Floats arrival = entry * load<Floats>(before + s);
            for (size_t step = 0; step <= Matching::longest_step; ++step) {
                arrival = min(arrival, load<Floats>(previous + s - step) + step_costs[step]);
            }
            const Floats total = arrival + load<Floats>(costs + s);
            store(current + s, total);
            least = min(least, total + exit * load<Floats>(after + s));
        }
        return least;
    }

    Matching::Query query_;
    Columns<const float> example_;
    size_t width_;
    size_t row_mask_;
    float *costs_, *before_, *after_, *totals_;
    static_assert(Matching::align_rows == block + 4);
};

inline Matching::Alignment align(const Matching::Query& query, Columns<const float> example, float* workspace,
                                 Matching::Pair* path) {
    Aligner aligner(query, example, workspace, path != nullptr);
    const float cost = aligner.run();
    return {cost, path ? aligner.trace(path) : 0};
}

}  // namespace voxspan::kernels::words::VOXSPAN_ISA
