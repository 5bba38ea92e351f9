#include "phonetics/background.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "platform/parallel.hpp"
#include "signal/noise.hpp"
#include "signal/sums.hpp"

namespace voxspan::phonetics {
namespace {

/// In frames: the noise is measured anew for each stretch, from the frames within reach of it.
constexpr std::size_t stretch = 25;
constexpr std::size_t noise_reach = 100;
constexpr std::size_t syllable_reach = 12;
/// The noise is measured in bands of this many bins.
constexpr std::size_t band_width = 8;
constexpr std::size_t band_count = (bins - 1) / band_width;
/// A frame's power when it is digital silence.
constexpr double dead = 1e-17;

/// Frames of steady noise stay within this factor of the quietest.
constexpr double quiet_spread = 2.5;
/// A pause is unvoiced, and less than this many times as strong as the noise, or less than this share of a neighbouring
/// syllable.
constexpr double least_over_noise = 2.1;
constexpr double least_prominence = 1e-4;

struct Range {
    std::size_t first, stop;
};

Range around(std::size_t first, std::size_t stop, std::size_t reach, std::size_t count) {
    return {first - std::min(first, reach), std::min(stop + reach, count)};
}

double mean_of(Span<const double> values) {
    return sum_of(values.size(), [&](std::size_t k) { return values[k]; }) / double(values.size());
}

double speech_band_power(Span<const double> spectrum) {
    constexpr auto low = std::size_t(200 / bin_width), high = std::size_t(3600 / bin_width);
    return mean_of(spectrum.slice(low, high - low));
}

Matrix band_powers(const Matrix& spectra) {
    Matrix bands(spectra.rows(), band_count);
    for (std::size_t t = 0; t < spectra.rows(); ++t) {
        for (std::size_t b = 0; b < band_count; ++b)
            bands(t, b) = mean_of(spectra.row(t).slice(b * band_width, band_width));
    }
    return bands;
}

/// The frames in `range` that are unvoiced and close to the quietest such frame. A frame that overlaps digital
/// silence is quieter than the noise, and is left out.
std::vector<std::size_t> quiet_frames(const std::vector<bool>& voiced, const std::vector<double>& powers, Range range) {
    std::vector<std::size_t> quiet;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t t = range.first; t < range.stop; ++t) {
        const auto [first, stop] = around(t, t + 1, frame_length / hop, powers.size());
        if (voiced[t] || *std::min_element(&powers[first], &powers[stop - 1] + 1) < dead) continue;
        quiet.push_back(t);
        least = std::min(least, powers[t]);
    }
    const auto louder = [&](std::size_t t) { return powers[t] > quiet_spread * least; };
    quiet.erase(std::remove_if(quiet.begin(), quiet.end(), louder), quiet.end());
    return quiet;
}

std::vector<double> mean_bands(const Matrix& bands, const std::vector<std::size_t>& frames) {
    std::vector<double> mean(band_count, dead / 100);
    for (const std::size_t t : frames) {
        for (std::size_t b = 0; b < band_count; ++b) mean[b] += bands(t, b) / double(frames.size());
    }
    return mean;
}

/// White noise at the level of the emptiest of the first `filled` bands.
std::vector<double> white_under(std::vector<double> bands, std::size_t filled) {
    std::vector<double> white(band_count);
    for (std::size_t b = 0; b < band_count; ++b)
        white[b] = 1 + pre_emphasis * pre_emphasis - 2 * pre_emphasis * std::cos(pi * (double(b) + 0.5) / band_count);
    bands.resize(filled);
    const double level = valley_ratio(bands, white, 0);
    for (double& power : white) power *= level;
    return white;
}

/// Whether a recording is too short to show its noise, and has the peaks of a vowel.
bool is_scrap_of_a_vowel(const Matrix& bands) {
    constexpr std::size_t syllable = 22, formant_bands = 14;
    constexpr double least_peak = 15.0;  // over the valleys
    if (bands.rows() > syllable) return false;
    std::vector<std::size_t> all(bands.rows());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<double> mean = mean_bands(bands, all), white = white_under(mean, formant_bands);
    return !std::equal(&mean[1], &mean[formant_bands], &white[1],
                       [](double a, double b) { return a < least_peak * b; });
}

/// The voiced frames, and those that only seem unvoiced since the recording was cut within a vowel: as loud frames
/// between a voiced one and an end, or all the loud frames of a scrap.
std::vector<bool> sure_sound(const Measurements& frames, const Matrix& bands, const std::vector<double>& powers) {
    constexpr std::size_t edge = 5;
    const std::size_t count = frames.count();
    const double loud = is_scrap_of_a_vowel(bands) ? 0.4 * *std::max_element(powers.begin(), powers.end()) : INFINITY;
    std::vector<bool> sure(count);
    for (std::size_t t = 0; t < count; ++t)
        sure[t] = !std::isnan(frames.voice[t].pitch) || powers[t] > std::max(loud, dead);
    const auto extend = [&](std::size_t from, std::size_t to) {
        sure[to] = sure[to] || (sure[from] && powers[to] > 0.5 * powers[from]);
    };
    for (std::size_t k = std::min(edge, count - 1); k > 0; --k) {
        extend(k, k - 1);
        extend(count - 1 - k, count - k);
    }
    return sure;
}

/// The mean of the quiet, unvoiced frames. Speech that is voiced throughout has none, and its noise is taken for white.
std::vector<double> band_noise(const Matrix& bands, const std::vector<bool>& voiced, const std::vector<double>& powers,
                               Range range, std::size_t filled) {
    const std::vector<std::size_t> pauses = quiet_frames(voiced, powers, range);
    if (pauses.size() >= 2) return mean_bands(bands, pauses);
    return white_under(mean_bands(bands, quiet_frames(std::vector<bool>(voiced.size()), powers, range)), filled);
}

/// Linear between the bands' centres, after averaging each band with its neighbours.
void spread_over_bins(const std::vector<double>& bands, Span<double> spectrum) {
    std::vector<double> smooth = bands;
    for (std::size_t b = 1; b + 1 < band_count; ++b) smooth[b] = (bands[b - 1] + 2 * bands[b] + bands[b + 1]) / 4;
    for (std::size_t k = 0; k < bins; ++k) {
        const double place = std::clamp((double(k) + 0.5) / band_width - 0.5, 0.0, band_count - 1.001);
        const auto b = std::size_t(place);
        spectrum[k] = smooth[b] + (place - double(b)) * (smooth[b + 1] - smooth[b]);
    }
}

/// Whether the frame and its two neighbours rise above the noise around F1 or around F2 and F3. The two ranges are
/// judged apart, since hiss can bury the upper and leave a vowel's F1 clear.
bool stands_out(const Matrix& bands, std::size_t t, Span<const double> noise) {
    constexpr Range formant_ranges[] = {{1, 5}, {5, 14}};  // in bands: 250 to 1250 Hz, and on to 3500 Hz
    const Range times = around(t, t + 1, 1, bands.rows());
    return std::any_of(std::begin(formant_ranges), std::end(formant_ranges), [&](Range range) {
        double ratios = 0.0;
        for (std::size_t u = times.first; u < times.stop; ++u) {
            for (std::size_t b = range.first; b < range.stop; ++b)
                ratios += bands(u, b) / noise[b * band_width + band_width / 2];
        }
        return ratios > least_over_noise * double((times.stop - times.first) * (range.stop - range.first));
    });
}

/// Creak falls back to the noise between its pulses, and that is no pause.
void bridge_gaps(const std::vector<double>& powers, std::vector<Sound>& sounds) {
    constexpr std::size_t longest_gap = 3;
    std::optional<std::size_t> last;
    for (std::size_t t = 0; t < sounds.size(); ++t) {
        if (powers[t] < dead) last.reset();
        if (sounds[t] == Sound::pause) continue;
        if (last && t - *last <= longest_gap + 1) std::fill(&sounds[*last + 1], &sounds[t], Sound::unvoiced);
        last = t;
    }
}

}  // namespace

Background::Background(const Measurements& frames, std::size_t edge)
    : sounds_(frames.count()), prominence_(frames.count()), noises_(pieces(frames.count(), stretch), bins) {
    const std::size_t count = frames.count();
    std::vector<double> powers(count);
    for (std::size_t t = 0; t < count; ++t) powers[t] = speech_band_power(frames.spectra.row(t));

    const Matrix bands = band_powers(frames.spectra);
    const std::vector<bool> sure = sure_sound(frames, bands, powers);
    for (std::size_t k = 0; k < noises_.rows(); ++k) {
        const Range range = around(k * stretch, (k + 1) * stretch, noise_reach, count);
        spread_over_bins(band_noise(bands, sure, powers, range, edge / band_width), noises_.row(k));
    }

    for (std::size_t t = 0; t < count; ++t) {
        const auto [first, stop] = around(t, t + 1, syllable_reach, count);
        prominence_[t] = powers[t] / *std::max_element(powers.begin() + first, powers.begin() + stop);
        if (!std::isnan(frames.voice[t].pitch)) {
            sounds_[t] = Sound::voiced;
        } else if (sure[t] ||
                   (powers[t] >= dead && prominence_[t] >= least_prominence && stands_out(bands, t, noise(t)))) {
            sounds_[t] = Sound::unvoiced;
        }
    }
    bridge_gaps(powers, sounds_);
}

Span<const double> Background::noise(std::size_t frame) const { return noises_.row(frame / stretch); }

}  // namespace voxspan::phonetics
