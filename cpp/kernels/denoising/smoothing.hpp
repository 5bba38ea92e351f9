// Averages over neighbouring bins, and over neighbouring frames.
#pragma once

#include "kernels/denoising/denoising.hpp"
#include "kernels/simd/elementary.hpp"

namespace voxspan::kernels::denoising::VOXSPAN_ISA {

/// The bell exp(-(x / width)^2 / 2), at x = 0 ... Count - 1.
template <size_t Count>
class Bell {
public:
    explicit Bell(float width) {
        constexpr size_t lanes = lane_count<Floats>;
        Floats x{};
        for (size_t lane = 0; lane < lanes; ++lane) x[lane] = float(lane);
        for (size_t first = 0; first < Count; first += lanes, x += float(lanes))
            store(heights_ + first, exp(max(x * x * (-0.5f / (width * width)), broadcast<Floats>(-40))));
    }
    float operator[](size_t x) const { return heights_[x]; }

private:
    float heights_[round_up(Count, lane_count<Floats>)];
};

/// Smooths a spectrum along its bins, with reflected edges. Passes of (1 2 1) / 4, whose taps lie 1, 2, 4 ... `reach`
/// bins apart, make a triangle with a base of 4 `reach` bins.
///
/// A `Bin` is one number, or `Lanes` of them for several frames.
template <class Lanes, class Bin>
class Blur {
public:
    explicit Blur(size_t bins)
        : bins_(bins),
          memory_(2 * (bins + 3 * margin)),
          values_(memory_.data() + margin),
          spare_(values_ + bins + 3 * margin) {}

    /// Where to put a new spectrum. Whole `Lanes` may run past its end.
    Bin* start() {
        reach_ = 1;
        return values_;
    }

    /// Smooths further, up to 16. The result lasts until the next call.
    const Bin* to(size_t reach) {
        for (; reach_ <= reach; reach_ *= 2) pass();
        return values_;
    }

private:
    static constexpr size_t margin = 32;
    static constexpr size_t bins_a_step = sizeof(Lanes) / sizeof(Bin);

    void pass() {
        Bin* const x = values_;
        Bin* const y = spare_;
        const size_t reach = reach_, bins = bins_;
        for (size_t k = 1; k < reach + bins_a_step; ++k) {
            *(x - k) = x[k];
            x[bins - 1 + k] = x[bins - 1 - k];
        }
        const auto at = [](const Bin* bin) { return load<Lanes>(reinterpret_cast<const Scalar<Lanes>*>(bin)); };
        for (size_t k = 0; k < bins; k += bins_a_step) {
            store(reinterpret_cast<Scalar<Lanes>*>(y + k), (at(x + k - reach) + 2 * at(x + k) + at(x + k + reach)) / 4);
        }
        values_ = y;
        spare_ = x;
    }

    size_t bins_;
    Buffer<Bin> memory_;
    Bin* values_;
    Bin* spare_;
    size_t reach_ = 1;
};

/// Quantities that run along the frames, one a row, with `context` more frames at each end. Lanes are frames in a row.
class Timelines {
public:
    static constexpr size_t context = Denoising::context;

    /// @param width  of the bell that `average` weights with, in frames
    Timelines(size_t rows, size_t frames, float width) : stride_(columns(frames)), entries_(rows * stride_) {
        const Bell<context + 1> bell(width);
        float total = bell[0];
        for (size_t t = 1; t <= context; ++t) total += 2 * bell[t];
        for (size_t t = 0; t <= context; ++t) weights_[t] = bell[t] / total;
    }

    /// How many columns must be set for so many frames. Frame 0 is in column `context`.
    static constexpr size_t columns(size_t frames) {
        return round_up(round_up(frames, lane_count<Floats>) + 2 * context, lane_count<Floats>);
    }

    void set(size_t row, size_t column, Floats values) { store(&entries_[row * stride_ + column], values); }

    Floats at(size_t row, size_t frame) const { return load<Floats>(&entries_[row * stride_ + context + frame]); }

    Floats average(size_t row, size_t frame) const {
        Floats sum = weights_[0] * at(row, frame);
        for (size_t t = 1; t <= context; ++t) sum += weights_[t] * (at(row, frame - t) + at(row, frame + t));
        return sum;
    }

private:
    size_t stride_;
    Buffer<float> entries_;
    float weights_[context + 1];
};

}  // namespace voxspan::kernels::denoising::VOXSPAN_ISA
