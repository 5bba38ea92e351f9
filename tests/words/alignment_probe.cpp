// Lets test_alignment.py call the aligner.
#include <vector>

#include "kernels/words/alignment.hpp"

using voxspan::kernels::words::Matching;

/// @param query, example  (Matching::feature_rows, stride), with zeros past their frames
/// @param path            (query_frames, 2); it is filled from the word's end
/// @return                the length of the path
extern "C" int align(const float* query, int query_frames, const float* weights, const float* example,
                     int example_frames, int stride, float* cost, std::size_t* path) {
    const std::size_t T = query_frames, S = example_frames, step = stride;
    std::vector<float> workspace((Matching::align_rows + T) * (S + Matching::padding), __builtin_nanf(""));
    const auto found = voxspan::kernels::words::VOXSPAN_ISA::align(
        {{query, T, step}, weights}, {example, S, step}, workspace.data(), reinterpret_cast<Matching::Pair*>(path));
    *cost = found.cost;
    return int(found.length);
}
