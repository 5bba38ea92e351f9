#include "kernels/denoising/denoising.hpp"

#include "kernels/denoising/gains.hpp"
#include "kernels/denoising/spectra.hpp"
#include "kernels/denoising/tracking.hpp"

namespace voxspan::kernels::denoising::VOXSPAN_ISA {
namespace {

void analyse(const Frames<double>& frames, const Denoising::Transform& transform, double* powers, float* voicings) {
    Spectra spectra(transform);
    Voicing voicing(transform);
    const Buffer<Floats> power(transform.bins);
    for (size_t first = 0; first < frames.count; first += Spectra::lanes) {
        spectra.forward(frames, first);
        for (size_t k = 0; k < transform.bins; ++k) power[k] = spectra.bin(k).norm();
        spectra.write_powers(power.data(), powers + first * transform.row);
        scatter(voicing.of(power.data()), frames.count - first, voicings + first, 1);
    }
}

void separate(const Frames<double>& frames, const float* whitened, const Denoising::Transform& transform,
              float strength, double* removed) {
    Spectra spectra(transform);
    Gains gains(transform, whitened, frames.count);
    const Buffer<ComplexOf<Floats>> noise(transform.bins);
    for (size_t first = 0; first < frames.count; first += Spectra::lanes) {
        const Floats* gain = gains.of(first, strength);
        spectra.forward(frames, first);
        for (size_t k = 0; k < transform.bins; ++k) noise[k] = spectra.bin(k) * (1 - gain[k]);
        spectra.write_frames(noise.data(), removed + first * transform.length);
    }
}

}  // namespace
}  // namespace voxspan::kernels::denoising::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
denoising::Denoising compiled<denoising::Denoising, this_instruction_set>() {
    using namespace denoising::VOXSPAN_ISA;
    return {analyse, track, whiten, separate};
}

}  // namespace voxspan::kernels
