#include "words/bands.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "signal/sums.hpp"

namespace voxspan {
namespace {

constexpr std::size_t m = LogSubspace::dimension;

/// Bands are evenly spaced in log(1 + f / knee). The mel scale's 700 Hz crowds them more than the spectra resolve.
constexpr double knee = 2500.0;

/// The middle of band b, from 0 to 1 on the warped axis.
double position(std::size_t b) { return (double(b) + 0.5) / band_count; }

/// A cosine series in the mean of each diagonal, tapered because the far diagonals are short and so noisy.
MatrixOf<float> make_synthesis() {
    MatrixOf<float> synthesis(band_count, m);
    for (std::size_t b = 0; b < band_count; ++b) {
        const double omega = 2 * pi * centre_frequency(b) / analysis_rate;
        for (std::size_t k = 0; k < m; ++k) {
            const double lag = double(k);
            synthesis(b, k) = float((k ? 2 : 1) * std::cos(omega * lag) * std::cos(pi / 2 * lag / m) / (m - lag));
        }
    }
    return synthesis;
}

/// A cosine transform. The lifter lifts the formants above the level and tilt, which change from take to take.
MatrixOf<float> make_transform() {
    constexpr double level_weight = 0.6;
    MatrixOf<float> transform(Matching::cepstra, band_count);
    for (std::size_t k = 0; k < transform.rows(); ++k) {
        const double lifter = k ? 1.5 * std::sqrt(std::min(double(k), 8.0)) : level_weight;
        for (std::size_t b = 0; b < band_count; ++b) {
            transform(k, b) = float(lifter * std::cos(pi * double(k) * position(b)) / band_count);
        }
    }
    return transform;
}

MatrixOf<float> make_smoothing() {
    constexpr double deviation = 4.0;  // in bands
    MatrixOf<float> smoothing(band_count, band_count);
    for (std::size_t b = 0; b < band_count; ++b) {
        for (std::size_t j = 0; j < band_count; ++j) {
            smoothing(b, j) = float(std::exp(-std::pow((double(b) - double(j)) / deviation, 2) / 2));
        }
    }
    return smoothing;
}

/// The cepstrum of the filter 1 - a / z is -a^k / k, and diagonal k has m - k entries.
Spectrum make_white(const MatrixOf<float>& synthesis) {
    Spectrum white;
    for (std::size_t b = 0; b < band_count; ++b) {
        double log_power = 0.0;
        for (std::size_t k = 1; k < m; ++k) {
            log_power -= synthesis(b, k) * double(m - k) * std::pow(pre_emphasis, double(k)) / double(k);
        }
        white[b] = float(std::exp(log_power));
    }
    return white;
}

/// Each band's width, with most of the pre-emphasis undone: vowels give a steadier level than fricatives.
Spectrum make_loudness(const Spectrum& white) {
    Spectrum weights;
    for (std::size_t b = 0; b < band_count; ++b) {
        weights[b] = float((centre_frequency(b) + knee) / std::pow(white[b], 0.8));
    }
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0f);
    for (float& weight : weights) weight /= total;
    return weights;
}

}  // namespace

double centre_frequency(std::size_t b) {
    return knee * std::expm1(position(b) * std::log1p(analysis_band * analysis_rate / 2 / knee));
}

const Bands& bands() {
    static const Bands tables = [] {
        MatrixOf<float> synthesis = make_synthesis();
        const Spectrum white = make_white(synthesis);
        return Bands{std::move(synthesis), make_transform(), make_smoothing(), white, make_loudness(white)};
    }();
    return tables;
}

float power_of(const Spectrum& spectrum) {
    return std::inner_product(spectrum.begin(), spectrum.end(), bands().loudness.begin(), 0.0f);
}

void frame_powers(const FrameTable& spectra, std::vector<float>& powers) {
    powers.assign(spectra.frames(), 0.0f);
    for (std::size_t b = 0; b < band_count; ++b) {
        const float weight = bands().loudness[b];
        const Span<const float> band = spectra.row(b);
        for (std::size_t t = 0; t < band.size(); ++t) powers[t] += weight * band[t];
    }
}

}  // namespace voxspan
