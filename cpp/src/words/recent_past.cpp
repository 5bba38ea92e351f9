#include "words/recent_past.hpp"

#include <algorithm>
#include <numeric>

#include "signal/noise.hpp"
#include "words/activity.hpp"

namespace voxspan {
namespace {

/// The noise is measured over this many frames, which is also how soon a louder noise is followed.
constexpr std::size_t noise_frames = 220;
/// Powers are kept within this factor of the speech's, which single precision can hold.
constexpr double widest_range = 1e12;

}  // namespace

RecentPast::RecentPast(std::size_t longest_window)
    : frames_(std::max(longest_window, noise_frames)), powers_(frames_.size()) {
    ranked_.reserve(frames_.size());
    levels_.reserve(frames_.size());
}

void RecentPast::add(const SpectrumStream::Frame& frame) {
    frames_[count_ % frames_.size()] = frame;
    powers_[count_ % frames_.size()] = std::inner_product(frame.begin(), frame.end(), bands().loudness.begin(), 0.0);
    ++count_;
}

// The geometric mean of an even sample of the quieter frames. The very quietest are left out, since they may be
// dropouts.
Spectrum RecentPast::noise(double unit) {
    constexpr std::size_t sample = 16;
    constexpr double lowest = 0.05, highest = 0.45;  // quantiles of the power
    ranked_.clear();
    for (std::size_t t = back(noise_frames); t < count_; ++t) ranked_.emplace_back(power(t), t);
    std::sort(ranked_.begin(), ranked_.end());

    const SpectrumStream::Frame* quiet[sample];
    for (std::size_t k = 0; k < sample; ++k) {
        const double share = lowest + (highest - lowest) * double(k) / sample;
        quiet[k] = &frame(ranked_[std::size_t(share * double(ranked_.size()))].second);
    }
    return typical_spectrum<band_count>(sample, [&](std::size_t b, std::size_t k) {
        return float(std::clamp((*quiet[k])[b] / unit, 1 / widest_range, widest_range));
    });
}

std::optional<Spectrum> RecentPast::window(std::size_t first, FrameTable& spectra) {
    double unit = 1e-290;
    for (std::size_t t = first; t < count_; ++t) unit = std::max(unit, power(t));
    levels_.clear();
    for (std::size_t t = first; t < count_; ++t) levels_.push_back(float(power(t) / unit));

    Spectrum background = noise(unit);
    const float loudest = loudest_power(levels_);
    if (!rises(loudest, power_of(background), Rise::worth_searching)) return {};
    const float speech = loudest - power_of(background);

    for (float& power : background) power /= speech;
    const double scale = 1 / (unit * speech);
    spectra.reshape(band_count, count_ - first);
    for (std::size_t t = first; t < count_; ++t) {
        const SpectrumStream::Frame& source = frame(t);
        for (std::size_t b = 0; b < band_count; ++b)
            spectra.row(b)[t - first] = float(std::min(source[b] * scale, widest_range));
    }
    return background;
}

void RecentPast::visit(Archive& archive) {
    archive(count_);
    const std::size_t size = frames_.size();
    for (std::size_t t = back(size); t < count_; ++t) archive(frames_[t % size], powers_[t % size]);
}

}  // namespace voxspan
