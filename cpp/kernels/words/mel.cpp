#include "kernels/words/mel.hpp"

#include "kernels/signal/fourier.hpp"
#include "kernels/signal/lane_frames.hpp"

namespace voxspan::kernels::words::VOXSPAN_ISA {
namespace {

constexpr size_t lanes = lane_count<Floats>;
constexpr size_t length = Mel::frame_length;

void powers(const float* samples, const size_t* starts, size_t count, const Mel::Tables& tables, float* out) {
    Floats x[length];
    Fourier<Floats, StackBuffer<ComplexOf<Floats>, length>> fourier(length, tables.roots);
    for (size_t first = 0; first < count; first += lanes) {
        const float* frames[lanes];
        for (size_t lane = 0; lane < lanes; ++lane) frames[lane] = samples + starts[min(first + lane, count - 1)];
        interleave(frames, length, x);
        fourier.forward([&](size_t i) { return x[i] * tables.window[i]; });

        Floats risen{};
        for (size_t edge = 0; edge <= Mel::bands; ++edge) {
            Floats falling = risen;
            risen = Floats{};
            for (size_t k = tables.edges[edge]; k < tables.edges[edge + 1]; ++k) {
                const Floats power = fourier.bin(k).norm();
                risen += tables.rising[k] * power;
                falling += (1 - tables.rising[k]) * power;
            }
            if (edge > 0) scatter(falling, count - first, out + first * Mel::bands + edge - 1, Mel::bands);
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::words::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
words::Mel compiled<words::Mel, this_instruction_set>() {
    using namespace words::VOXSPAN_ISA;
    return {powers};
}

}  // namespace voxspan::kernels
