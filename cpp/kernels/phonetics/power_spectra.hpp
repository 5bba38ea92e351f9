// Power spectra, one frame a lane.
#pragma once

#include "kernels/phonetics/resonances.hpp"
#include "kernels/signal/fourier.hpp"
#include "kernels/signal/lane_frames.hpp"

namespace voxspan::kernels::phonetics::VOXSPAN_ISA {

inline void power_spectra(const Frames<double>& frames, const double* window, const double* roots, double* spectra) {
    constexpr size_t lanes = lane_count<Doubles>, bins = Resonances::bins;
    const Buffer<Doubles> x(frames.length);
    Fourier<Doubles> fourier(Resonances::transform_length, roots);
    for (size_t first = 0; first < frames.count; first += lanes) {
        gather_frames(frames, first, x.data());
        Doubles mean{};
        for (size_t i = 0; i < frames.length; ++i) mean += x[i];
        mean /= double(frames.length);
        fourier.forward([&](size_t i) { return i < frames.length ? (x[i] - mean) * window[i] : Doubles{}; });
        for (size_t k = 0; k < bins; ++k)
            scatter(fourier.bin(k).norm(), frames.count - first, spectra + first * bins + k, bins);
    }
}

}  // namespace voxspan::kernels::phonetics::VOXSPAN_ISA
