#include "kernels/network/network.hpp"

#include "kernels/simd/elementary.hpp"
#include "kernels/simd/tiles.hpp"

namespace voxspan::kernels::network::VOXSPAN_ISA {
namespace {

constexpr size_t lanes = lane_count<Floats>;
constexpr size_t half_panel = Network::panel / 2;

/// A bfloat16 is the upper half of a float.
Floats unpack(const std::uint32_t* words, bool lower) {
    LaneTraits<Floats>::Bits bits;
    __builtin_memcpy(&bits, words, sizeof bits);
    return reinterpret_cast<Floats>(lower ? bits << 16 : bits & 0xffff0000u);
}

/// Applies the layer at `weights` to each row of x, and returns the next layer's weights.
/// finish(place, value) takes a vector of the result, whose rows are `outputs` long.
template <class Finish>
const std::uint32_t* affine(const std::uint32_t* weights, size_t inputs, size_t outputs, const float* x, size_t steps,
                            const Finish& finish) {
    constexpr size_t rows = vector_registers == 32 ? 6 : 2, columns = 4;
    for (size_t panel = 0; panel < outputs; panel += Network::panel, weights += (inputs + 1) * half_panel) {
        for (size_t word = 0; word < half_panel; word += columns / 2 * lanes) {
            const auto weight = [=](size_t k, size_t j) {
                return unpack(weights + k * half_panel + word + j / 2 * lanes, j % 2);
            };
            in_blocks<rows>(steps, [&](auto height, size_t t) {
                tile<height, columns>(
                    inputs, [&](size_t, size_t j) { return weight(inputs, j); },
                    [&](size_t i, size_t k) { return x[(t + i) * inputs + k]; }, weight,
                    [&](size_t i, size_t j, Floats value) {
                        finish((t + i) * outputs + panel + word + j / 2 * lanes + j % 2 * half_panel, value);
                    });
            });
        }
    }
    return weights;
}

void normalise(const float* h, size_t width, float* n) {
    Floats squares{};
    for (size_t k = 0; k < width; k += lanes) squares += load<Floats>(h + k) * load<Floats>(h + k);
    const float scale = 1 / __builtin_sqrtf(sum_lanes(squares) / float(width) + Network::softness);
    for (size_t k = 0; k < width; k += lanes) store(n + k, scale * load<Floats>(h + k));
}

void run(const Network::Model& model, const float* x, size_t steps, float* past, float* workspace, float* y) {
    const size_t width = model.width;
    float *const h = workspace, *const hidden = h + steps * width, *const taps = hidden + steps * width;
    const auto into = [](float* result) { return [=](size_t place, Floats value) { store(result + place, value); }; };
    const auto rectified = [=](size_t place, Floats value) { store(hidden + place, max(value, Floats{})); };

    const std::uint32_t* weights =
        affine(model.weights, model.inputs, model.features, x, steps * model.patches, rectified);
    weights = affine(weights, model.patches * model.features, width, hidden, steps, into(h));
    for (size_t b = 0; b < model.block_count; ++b) {
        const size_t d = model.blocks[b].dilation, ahead = model.blocks[b].ahead, reach = 2 * d;
        // Row r of the past followed by the present. Step t is row t + reach.
        const auto row = [&](size_t r) { return r < reach ? past + r * width : h + (r - reach) * width; };
        for (size_t t = 0; t < steps; ++t) {
            for (size_t tap = 0; tap < 3; ++tap)
                normalise(row(t + reach - tap * d), width, taps + (3 * t + tap) * width);
        }
        weights = affine(weights, 3 * width, width, taps, steps, rectified);

        float* const delayed = taps;
        for (size_t t = 0; t < steps; ++t) copy(delayed + t * width, row(t + reach - ahead), width);
        for (size_t r = 0; r < reach; ++r) copy(past + r * width, row(r + steps), width);
        weights = affine(weights, width, width, hidden, steps,
                         [=](size_t place, Floats value) { store(h + place, load<Floats>(delayed + place) + value); });
        past += reach * width;
    }
    for (size_t t = 0; t < steps; ++t) normalise(h + t * width, width, hidden + t * width);
    affine(weights, width, model.outputs, hidden, steps, into(y));
}

void compress(float* x, size_t size, float scale) {
    for (size_t i = 0; i < size; i += lanes) store(x + i, log(scale * load<Floats>(x + i) + 1e-7f) / 4 + 2);
}

void softmax(float* x, size_t size) {
    constexpr float furthest = 40.0f;  // below the greatest, which keeps the results normal numbers
    float greatest = x[0], padded[2 * Network::panel];
    for (size_t i = 0; i < size; ++i) greatest = max(greatest, padded[i] = x[i]);
    fill(padded + size, round_up(size, lanes) - size, greatest - furthest);
    Floats sum{};
    for (size_t i = 0; i < size; i += lanes) {
        const Floats power = exp(max(load<Floats>(padded + i) - greatest, broadcast<Floats>(-furthest)));
        store(padded + i, power);
        sum += power;
    }
    const float scale = 1 / sum_lanes(sum);
    for (size_t i = 0; i < size; ++i) x[i] = scale * padded[i];
}

}  // namespace
}  // namespace voxspan::kernels::network::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
network::Network compiled<network::Network, this_instruction_set>() {
    using namespace network::VOXSPAN_ISA;
    return {run, compress, softmax};
}

}  // namespace voxspan::kernels
