#include "denoising/noise_tracker.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "signal/sums.hpp"

namespace voxspan::denoising {
namespace {

constexpr std::size_t noise_arrays = 6;
constexpr double unknown = 1e250;  // a power above any signal's

/// The first frames of a sound lie mostly before it.
constexpr std::size_t partial_frames = 2;
/// The estimate learns from a frame once the next ones have shown that no word begins in it.
constexpr std::size_t learning_delay = 2;
static_assert(learning_delay <= NoiseTracker::delay);

constexpr double voiced_from = 2.47;
constexpr double voicing_slope = 5.6;
/// A dull vowel has too few harmonics to count as voiced. Before the noise is known it would be taken for noise and
/// lost whole, so a frame then also counts as voiced if its strongest lines hold this share of its power.
constexpr double voiced_line_share = 0.72;
/// Unvoiced frames. Clean speech has a gap in any two such stretches, so a floor that lasts through them is noise.
constexpr double stretch_length = 48.0;

/// The gains expect a little less than the mean noise.
constexpr double full_share = 0.64;
/// With this much evidence, half of that is believed. Speech that starts at once is thus left alone.
constexpr double half_trust = 4.0;
/// Once a background has been heard this well, digital silence is a dropout or an edit, and the noise will be back.
/// Until then it is the background of clean speech.
constexpr double settled_evidence = 10.0;

/// A drone stays within `drone_range` of the quietest recent level for `drone_frames`.
constexpr double drone_range = 1.4;
constexpr std::size_t drone_frames = 40;
/// A sound that stays above that level for 15 s is taken for the new background, be it a hum or a sung note.
constexpr std::size_t longest_note = 1875;

double mean_of_lowest_band(const double* spectrum) {
    return sum_of(Denoising::band_bins, [&](std::size_t k) { return spectrum[k]; }) / Denoising::band_bins;
}

/// The share of the lowest band's power that lies in two harmonics' worth of bins, between 90 Hz and 1 kHz.
double line_share(const double* spectrum) {
    constexpr std::size_t first = 3, strongest = 5;
    std::array<double, 30> bins;
    std::copy_n(spectrum + first, bins.size(), bins.begin());
    std::partial_sort(bins.begin(), bins.begin() + strongest, bins.end(), std::greater<>());
    const double total = Denoising::band_bins * mean_of_lowest_band(spectrum) + Denoising::least_power;
    return std::accumulate(bins.begin(), bins.begin() + strongest, 0.0) / total;
}

std::vector<double> mean_power(const Layout& layout, Signal x, std::size_t frames, const Execution& execution) {
    constexpr std::size_t piece = 64;
    const Denoising::Transform transform = layout.transform();
    std::vector<double> mean(transform.row), powers(piece * transform.row);
    float voicing[piece];
    for (std::size_t first = 0; first < frames; first += piece) {
        checkpoint(execution);
        const std::size_t count = std::min(piece, frames - first);
        dispatch<Denoising>().analyse(layout.frames(x, first, count), transform, powers.data(), voicing);
        for (std::size_t t = 0; t < count; ++t) {
            for (std::size_t k = 0; k < transform.row; ++k) mean[k] += powers[t * transform.row + k] / double(frames);
        }
    }
    return mean;
}

}  // namespace

NoiseTracker::NoiseTracker(const Layout& layout, Signal sample, const Execution& execution)
    : row_(layout.transform().row), noise_(noise_arrays * row_), recent_((delay + 1) * row_), quiet_level_(unknown) {
    for (double* array : {noise().power, noise().smooth, noise().least}) std::fill_n(array, row_, unknown);
    std::fill_n(noise().least_before, row_, Denoising::least_power);
    if (sample.empty()) return;
    const std::size_t frames = (sample.size() - layout.length()) / layout.hop() + 1;
    begin(mean_power(layout, sample, frames, execution).data(), double(frames));
}

void NoiseTracker::push(const Layout& layout, const double* power, float voicing, bool heard, float* whitened) {
    ++frames_;
    std::copy_n(power, row_, power_of(0));
    const bool silent = mean_of_lowest_band(power) == 0;
    sounding_ = silent && (sounding_ == 0 || best_evidence_ > settled_evidence) ? 0 : sounding_ + 1;
    if (heard && sounding_ > partial_frames) learn(layout, voicing);

    const double trust = 1 / (1 + square(square(float(half_trust / (best_evidence_ + 0.01)))));
    // Until a frame is heard there is no estimate. Each bin then counts as far above the noise, and is kept.
    const double* level = learnt_ == 0 ? noise().least_before : noise().power;
    dispatch<Denoising>().whiten(power_of(delay), level, full_share * trust, layout.transform(), whitened);
}

void NoiseTracker::visit(Archive& archive) {
    archive(noise_, recent_, frames_, sounding_, learnt_, voicings_, stretch_, best_evidence_, quiet_level_,
            quiet_frames_, louder_frames_);
    archive.expect(noise_.size() == noise_arrays * row_ && recent_.size() == (delay + 1) * row_);
}

Denoising::Noise NoiseTracker::noise() {
    const auto array = [&](std::size_t index) { return &noise_[index * row_]; };
    return {array(0), array(1), array(2), array(3), array(4), array(5)};
}

double* NoiseTracker::power_of(std::size_t frames_ago) {
    return &recent_[(frames_ + delay + 1 - frames_ago) % (delay + 1) * row_];
}

/// Starts as if `evidence` frames of this noise had just gone by.
void NoiseTracker::begin(const double* power, double evidence) {
    const Denoising::Noise known = noise();
    for (double* array : {known.power, known.smooth, known.recent, known.least})
        std::transform(power, power + row_, array, [](double value) { return value + Denoising::least_power; });
    std::fill_n(known.evidence, row_, evidence);
    best_evidence_ = 100 * half_trust;
    learnt_ = quiet_frames_ = drone_frames;
    quiet_level_ = mean_of_lowest_band(known.recent);
}

void NoiseTracker::learn(const Layout& layout, float voicing) {
    const Denoising::Noise known = noise();
    const double weight = unvoiced(voicing);
    const std::size_t ago = std::min(learning_delay, sounding_ - partial_frames - 1);
    ++learnt_;
    dispatch<Denoising>().track({power_of(0), power_of(ago), weight, 1 / double(learnt_)}, layout.transform(), known);

    best_evidence_ = std::max(best_evidence_, mean_of_lowest_band(known.evidence));
    if ((stretch_ += weight) > stretch_length) {
        std::copy_n(known.least, row_, known.least_before);
        std::copy_n(known.recent, row_, known.least);
        stretch_ = 0;
    }
}

/// How surely the last few frames hold no voice. A hum has harmonics too, but never gives way to anything quieter.
double NoiseTracker::unvoiced(float voicing) {
    if (learnt_ < drone_frames && best_evidence_ < half_trust)
        voicing = std::max(voicing, float(voiced_from * line_share(power_of(0)) / voiced_line_share));
    voicings_[frames_ % voicings_.size()] = voicing;
    if (learnt_ > 0 && is_drone()) return 1;
    const double most = *std::max_element(voicings_.begin(), voicings_.end());
    return 1 / (1 + std::exp(voicing_slope * (most - voiced_from)));
}

bool NoiseTracker::is_drone() {
    const double level = mean_of_lowest_band(noise().recent);
    if (level * drone_range < quiet_level_ || ++louder_frames_ > longest_note) {
        quiet_level_ = level;
        quiet_frames_ = 0;
    }
    if (level > drone_range * quiet_level_) return false;
    louder_frames_ = 0;
    return ++quiet_frames_ > drone_frames;
}

}  // namespace voxspan::denoising
