#pragma once

#include <cstdint>

#include "kernels/simd/table.hpp"

namespace voxspan::kernels::network {

/// A residual network over time, which takes a signal a few steps at a time. Nothing here allocates.
///
/// With n(h) = h / sqrt(mean(h^2) + softness), and every h zero before the first step:
///     h_t = first(max(0, stem(x_t1)), max(0, stem(x_t2)), ...)                              over the patches of x_t
///     h_t <- h_{t - ahead} + second(max(0, taps(n(h_t), n(h_{t - d}), n(h_{t - 2d}))))      for each block
///     y_t = last(n(h_t))
/// so y_t is about the input of as many steps ago as the blocks look ahead.
struct Network {
    static constexpr float softness = 1e-3f;
    /// Each layer is an affine map to a multiple of this many numbers. Its weights are in bfloat16, a panel of outputs
    /// after another. A panel has a row for each input and last for the bias, and word j of a row holds the weight of
    /// output j in its upper half and that of output j + panel / 2 in its lower.
    static constexpr std::size_t panel = 64;

    struct Block {
        std::size_t dilation;  ///< d
        std::size_t ahead;     ///< at most 2 d
    };

    struct Model {
        std::size_t patches, inputs, features;  ///< the stem takes each patch from `inputs` to `features` numbers
        std::size_t width, outputs;
        const Block* blocks;
        std::size_t block_count;
        const std::uint32_t* weights;  ///< of the layers, in the order in which they are applied
    };

    static constexpr std::size_t words_of(const Model& model) {
        const std::size_t inner = model.patches * model.features + 1 + model.block_count * (4 * model.width + 2);
        return ((model.inputs + 1) * model.features + inner * model.width + (model.width + 1) * model.outputs) / 2;
    }

    static constexpr std::size_t past_of(const Model& model) {
        std::size_t rows = 0;
        for (std::size_t b = 0; b < model.block_count; ++b) rows += 2 * model.blocks[b].dilation;
        return rows * model.width;
    }

    /// Workspace is counted in rows of `width` floats for each step. The stem's features must fit in all but one.
    static constexpr std::size_t work_rows = 5;

    /// @param x     (steps, patches, inputs)
    /// @param past  (2 d, width) for each block: the h that it was last given. It is brought up to date.
    /// @param y     (steps, outputs); no bit of it depends on how many steps are taken at once
    void (*run)(const Model& model, const float* x, std::size_t steps, float* past, float* workspace, float* y);

    /// x <- log(scale x + 1e-7) / 4 + 2, which is how powers are shown to a network. `size` is a multiple of a panel.
    void (*compress)(float* x, std::size_t size, float scale);

    /// x <- exp(x) / the sum of those, for up to two panels.
    void (*softmax)(float* x, std::size_t size);
};

}  // namespace voxspan::kernels::network
