#include "phonetics/pooled.hpp"

#include <algorithm>
#include <cmath>

#include "phonetics/decoding.hpp"
#include "platform/parallel.hpp"

namespace voxspan::phonetics {
namespace {

/// What a recording at 8 kHz holds. In less, F3 often lies above the band, and is then not reported.
constexpr double telephone_band = 3719.9;

/// Calls take(first, stop) for each stretch of frames between pauses.
template <class Take>
void for_each_sound(const Background& background, std::size_t count, const Take& take) {
    for (std::size_t first = 0, stop = 0; first < count; first = stop + 1) {
        for (stop = first; stop < count && background.sound(stop) != Sound::pause;) ++stop;
        if (stop > first) take(first, stop);
    }
}

/// Vowels decide the path; faint and unvoiced frames follow it.
float weight_of(const Background& background, std::size_t t) {
    constexpr double span = 7.0;  // nepers of power, about 30 dB
    const double by_level = std::clamp(1 + std::log(background.prominence(t)) / span, 0.05, 1.0);
    return float(background.sound(t) == Sound::voiced ? by_level : 0.4 * by_level);
}

/// In a narrow band, a formant is more likely above the band than in it if it has no pole, is very unsure, or may lie
/// past the edge, by its own deviation and that of the F2 or F3 whose pole it may share.
bool is_shown(const Estimates& estimates, std::size_t k, std::optional<double> limit) {
    const Estimate& own = estimates[k];
    if (!limit || k == 0) return !std::isnan(own.log_frequency);
    const float doubt = std::sqrt(own.variance) + (k > 1 ? std::sqrt(estimates[k - 1].variance) : 0.0f);
    return own.bandwidth < broadest_formant && std::sqrt(own.variance) < 1.5f * agreement &&
           std::exp(own.log_frequency + doubt) <= *limit;
}

void fill_row(const Estimates& estimates, std::optional<double> limit, Row& row) {
    for (std::size_t k = 0; k < all_formants && estimates[k].alternative <= limit.value_or(INFINITY); ++k)
        row.alternatives[k] = estimates[k].alternative;
    for (std::size_t k = 0; k < all_formants && is_shown(estimates, k, limit); ++k) {
        row.frequencies[k] = std::exp(estimates[k].log_frequency);
        row.bandwidths[k] = estimates[k].bandwidth;
        row.deviations[k] = row.frequencies[k] * std::sqrt(estimates[k].variance);
        // Smoothing each formant alone can carry one past the next.
        if (k > 0 && row.frequencies[k] <= row.frequencies[k - 1]) row.frequencies[k] = row.frequencies[k - 1] + 1;
    }
}

}  // namespace

PooledAnalyser::PooledAnalyser(double band, const FormantOptions& options)
    : pool_(band, options.iterations.value_or(20)) {
    if (band < telephone_band) limit_ = band;
}

std::vector<Row> PooledAnalyser::analyse(Signal x, std::size_t first, std::size_t count,
                                         const Execution& execution) const {
    const std::vector<Row> rows = track(observe(x, execution), fitted_tuning);
    return {rows.begin() + first, rows.begin() + first + count};
}

Observations PooledAnalyser::observe(Signal x, const Execution& execution) const {
    constexpr std::size_t step = 32;  // frames whose spectra stay in the cache while every model is fitted
    const Measurements frames = measure_frames(x);
    Observations seen{frames.voice,
                      Background(frames, pool_.edge()),
                      formant_probabilities(frames.spectra),
                      {frames.count(), pool_.size()}};
    for_each_sound(seen.background, frames.count(), [&](std::size_t first, std::size_t stop) {
        for (; first < stop; first += step) {
            checkpoint(execution);
            const MatrixOf<Poles> poles = pool_.fit(frames, seen.background, first, std::min(first + step, stop));
            std::copy_n(poles.data(), poles.size(), seen.poles.row(first).begin());
        }
    });
    return seen;
}

std::vector<Row> PooledAnalyser::track(const Observations& seen, const Tuning& tuning) const {
    constexpr float unvoiced_spacing = 180.0f;  // noise is as uneven a source as harmonics this far apart
    std::vector<Row> rows(seen.voice.size());
    for (std::size_t t = 0; t < rows.size(); ++t) rows[t].voice = seen.voice[t];
    for_each_sound(seen.background, rows.size(), [&](std::size_t first, std::size_t stop) {
        std::vector<Evidence> evidence;
        std::vector<Prior> priors;
        for (std::size_t t = first; t < stop; ++t) {
            priors.emplace_back(seen.probabilities.row(t));
            const double pitch = seen.voice[t].pitch;
            evidence.push_back({hypotheses(seen.poles.row(t), priors.back(), tuning), weight_of(seen.background, t),
                                std::isnan(pitch) ? unvoiced_spacing : float(pitch)});
        }
        const std::vector<Estimates> estimates = decode(evidence, priors, tuning);
        for (std::size_t t = first; t < stop; ++t) fill_row(estimates[t - first], limit_, rows[t]);
    });
    return rows;
}

}  // namespace voxspan::phonetics
