#include "kernels/words/warping.hpp"

#include "kernels/simd/tiles.hpp"

namespace voxspan::kernels::words::VOXSPAN_ISA {
namespace {

constexpr size_t lanes = lane_count<Floats>;

void measure(const Step* query, size_t count, Columns<const float> example, float* d, size_t width) {
    in_blocks<2>(round_up(example.count, lanes) / lanes, [&](auto vectors, size_t vector) {
        const float* e = example.entries + vector * lanes;
        in_blocks<6>(count, [&](auto steps, size_t t) {
            tile<steps, vectors>(
                Step::dimensions, [](size_t, size_t) { return Floats{}; },
                [&](size_t i, size_t k) { return query[t + i].direction[k]; },
                [&](size_t k, size_t j) { return load<Floats>(e + k * example.stride + j * lanes); },
                [&](size_t i, size_t j, Floats cosine) {
                    store(d + (t + i) * width + (vector + j) * lanes, 1 - cosine);
                });
        });
    });
}

void advance(const Step* query, size_t count, Columns<const float> example, float* distances, float* totals) {
    const size_t width = Warping::width_of(example.count);
    const float* w = example.entries + Step::dimensions * example.stride;
    for (size_t t = 0; t < count; ++t) store(distances + t * width + Warping::lead - lanes, Floats{});
    measure(query, count, example, distances + Warping::lead, width);
    for (size_t t = 0; t < count; ++t) {
        const float* d = distances + t * width + Warping::lead;
        float* const previous = totals + t * width + Warping::lead;
        for (size_t s = 0; s < example.count; s += lanes) {
            const auto back = [s](const float* row, size_t k) { return load<Floats>(row + s - k); };
            Floats least =
                back(previous, 0) + back(w, 0) * query[t].presence * (Warping::stay + Warping::stay_rate * back(d, 0));
            Floats passed = back(w, 0) * back(d, 0);
            for (size_t k = 1; k <= Warping::longest_move; ++k) {
                least = min(least, back(previous, k) + passed);
                passed += back(w, k) * (back(d, k) + Warping::skip);
            }
            store(previous + width + s, least);
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::words::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
words::Warping compiled<words::Warping, this_instruction_set>() {
    using namespace words::VOXSPAN_ISA;
    return {advance};
}

}  // namespace voxspan::kernels
