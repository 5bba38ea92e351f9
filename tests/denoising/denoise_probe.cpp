// Lets test_denoise_kernels.py call the parts of the denoiser that no interface shows. Every lane gets the same input.
#include "kernels/denoising/signal_subspace.hpp"
#include "kernels/signal/fourier.hpp"
#include "signal/windows.hpp"

using namespace voxspan::kernels;
using namespace denoising::VOXSPAN_ISA;
using denoising::Denoising;

/// @param bins      (length / 2 + 1, 2)
/// @param restored  (length)
extern "C" void transform(int length, const float* x, float* bins, float* restored) {
    const auto roots = voxspan::unit_roots<float>(length);
    Fourier<Floats> fourier(length, roots.data());
    fourier.forward([&](size_t i) { return broadcast<Floats>(x[i]); });
    const Buffer<ComplexOf<Floats>> X(length / 2 + 1);
    for (int k = 0; k <= length / 2; ++k) {
        X[k] = fourier.bin(k);
        bins[2 * k] = X[k].re[0];
        bins[2 * k + 1] = X[k].im[0];
    }
    fourier.inverse(X.data());
    for (int i = 0; i < length; ++i) restored[i] = fourier.sample(i)[0];
}

/// The height of the signal subspace in a whitened spectrum that never changes.
extern "C" void measure(int bins, const float* whitened, float* height) {
    const auto roots = voxspan::unit_roots<float>(Denoising::cosine_length);
    Denoising::Transform transform{};
    transform.bins = bins;
    transform.cosine_roots = roots.data();
    SignalSubspace subspace(transform, 1);
    const Buffer<Floats> lanes(bins);
    for (int k = 0; k < bins; ++k) lanes[k] = broadcast<Floats>(whitened[k]);
    for (size_t column = 0; column < Timelines::columns(1); column += lane_count<Floats>)
        subspace.observe(column, lanes.data());
    subspace.measure(0, lanes.data());
    for (int k = 0; k < bins; ++k) height[k] = lanes[k][0];
}
