// From frames to spectra and back, one frame a lane.
#pragma once

#include "kernels/denoising/denoising.hpp"
#include "kernels/signal/fourier.hpp"
#include "kernels/signal/lane_frames.hpp"

namespace voxspan::kernels::denoising::VOXSPAN_ISA {

/// Single precision is enough, since it only ever describes what is taken from the signal. Each frame is brought near
/// unit size first, so that any level is in range.
class Spectra {
public:
    static constexpr size_t lanes = lane_count<Floats>;

    explicit Spectra(const Denoising::Transform& transform)
        : transform_(transform),
          fourier_(transform.length, transform.roots),
          rows_(lanes * transform.length),
          samples_(transform.length) {}

    /// Transforms the windowed frames from `first` on. Lanes past the last frame repeat it.
    void forward(const Frames<double>& frames, size_t first) {
        const size_t length = transform_.length;
        count_ = min(lanes, frames.count - first);
        const float* rows[lanes];
        for (size_t lane = 0; lane < lanes; ++lane) rows[lane] = &rows_[min(lane, count_ - 1) * length];
        for (size_t lane = 0; lane < count_; ++lane) {
            const double* x = frames.samples + (first + lane) * frames.hop;
            units_[lane] = peak(x, length);
            const double scale = 1 / units_[lane];
            for (size_t i = 0; i < length; ++i) rows_[lane * length + i] = float(x[i] * scale);
        }
        interleave(rows, length, samples_.data());
        fourier_.forward([&](size_t i) { return samples_[i] * transform_.window[i]; });
    }

    /// In the frame's own unit.
    ComplexOf<Floats> bin(size_t k) const { return fourier_.bin(k); }

    /// Writes each frame's row of powers, in the signal's unit. Its padding is zero.
    void write_powers(const Floats* powers, double* rows) const {
        for (size_t lane = 0; lane < count_; ++lane) {
            double* row = rows + lane * transform_.row;
            const double unit = units_[lane] * units_[lane];
            for (size_t k = 0; k < transform_.bins; ++k) row[k] = powers[k][lane] * unit;
            for (size_t k = transform_.bins; k < transform_.row; ++k) row[k] = 0;
        }
    }

    /// Writes the frames that have these bins, windowed again and in the signal's unit. The squares of the windows
    /// that overlap at any sample add up to hops_a_frame / 2.
    void write_frames(const ComplexOf<Floats>* bins, double* rows) {
        const size_t length = transform_.length;
        fourier_.inverse(bins);
        for (size_t i = 0; i < length; ++i) samples_[i] = fourier_.sample(i) * transform_.window[i];
        for (size_t lane = 0; lane < count_; ++lane) {
            const double unit = units_[lane] * 2 / double(length * Denoising::hops_a_frame);
            for (size_t i = 0; i < length; ++i) rows[lane * length + i] = samples_[i][lane] * unit;
        }
    }

private:
    /// The largest magnitude, and never zero. Its last run of lanes may overlap the one before.
    static double peak(const double* x, size_t length) {
        constexpr size_t step = lane_count<Doubles>;
        Doubles largest[2] = {broadcast<Doubles>(1e-300), Doubles{}};
        for (size_t i = 0; i < length; i += 2 * step) {
            const double* run = x + min(i, length - 2 * step);
            for (size_t k = 0; k < 2; ++k) largest[k] = max(largest[k], abs(load<Doubles>(run + k * step)));
        }
        return -min_lanes(-max(largest[0], largest[1]));
    }

    Denoising::Transform transform_;
    Fourier<Floats> fourier_;
    Buffer<float> rows_;
    Buffer<Floats> samples_;
    size_t count_ = 0;
    double units_[lanes];
};

}  // namespace voxspan::kernels::denoising::VOXSPAN_ISA
