// The default tracker: frames -> pauses and noise -> poles of several models -> hypotheses -> one smoothed path.

#include <algorithm>
#include <cmath>

#include "phonetics/analyser.hpp"
#include "phonetics/decoding.hpp"
#include "platform/parallel.hpp"

namespace voxspan::phonetics {
namespace {

/// What a recording at 8 kHz holds. In less, F3 often lies above the band, and is then not reported.
constexpr double telephone_band = 3719.9;

/// The median pitch of the voiced frames within 0.2 s, which an octave error or a creak does not move.
double usual_pitch(const Measurements& frames, const Background& background, std::size_t t) {
    constexpr std::size_t reach = 20, step = 2;
    double pitches[2 * reach / step + 1];
    std::size_t count = 0;
    for (std::size_t u = t - std::min(t, reach); u < std::min(t + reach + 1, frames.count()); u += step) {
        if (background.sound(u) == Sound::voiced) pitches[count++] = frames.voice[u].pitch;
    }
    if (count == 0) return 180.0;
    std::nth_element(pitches, pitches + count / 2, pitches + count);
    return pitches[count / 2];
}

/// Vowels decide the path; faint and unvoiced frames follow it.
float weight_of(const Background& background, std::size_t t) {
    constexpr double span = 7.0;  // nepers of power, about 30 dB
    const double by_level = std::clamp(1 + std::log(background.prominence(t)) / span, 0.05, 1.0);
    return float(background.sound(t) == Sound::voiced ? by_level : 0.4 * by_level);
}

class PooledAnalyser final : public Analyser {
public:
    PooledAnalyser(double band, const FormantOptions& options) : pool_(band, options.iterations.value_or(20)) {
        if (band < telephone_band) limit_ = band;
    }

    Framing framing() const override { return {frame_length, hop, 800, 50}; }

    std::vector<Row> analyse(Signal x, std::size_t skipped, std::size_t count,
                             const Execution& execution) const override {
        const Measurements frames = measure_frames(x);
        const Background background(frames, pool_.edge());
        std::vector<Row> rows(frames.count());
        for (std::size_t first = 0, stop = 0; first < frames.count(); first = stop + 1) {
            for (stop = first; stop < frames.count() && background.sound(stop) != Sound::pause;) ++stop;
            if (stop == first) continue;
            const std::vector<Estimates> track = decode(gather_evidence(frames, background, first, stop, execution));
            for (std::size_t t = first; t < stop; ++t) rows[t] = to_row(track[t - first], background.sound(t));
        }
        return {rows.begin() + skipped, rows.begin() + skipped + count};
    }

private:
    std::vector<Evidence> gather_evidence(const Measurements& frames, const Background& background, std::size_t first,
                                          std::size_t stop, const Execution& execution) const {
        constexpr std::size_t step = 32;  // frames whose spectra stay in the cache while every model is fitted
        std::vector<Evidence> evidence;
        for (; first < stop; first += step) {
            checkpoint(execution);
            const MatrixOf<Poles> poles = pool_.fit(frames, background, first, std::min(first + step, stop));
            for (std::size_t t = 0; t < poles.rows(); ++t) {
                const double pitch = usual_pitch(frames, background, first + t);
                evidence.push_back(
                    {hypotheses(poles.row(t), pitch, limit_), weight_of(background, first + t), float(pitch)});
            }
        }
        return evidence;
    }

    Row to_row(const Estimates& estimates, Sound sound) const {
        Row row;
        row.voiced = sound == Sound::voiced;
        for (std::size_t k = 0; k < all_formants; ++k) {
            if (limit_ && std::exp(estimates[k].log_frequency) > *limit_) break;
            row.frequencies[k] = std::exp(estimates[k].log_frequency);
            row.bandwidths[k] = estimates[k].bandwidth;
            row.deviations[k] = row.frequencies[k] * std::sqrt(estimates[k].variance);
            // Smoothing each formant alone can carry one past the next.
            if (k > 0 && row.frequencies[k] <= row.frequencies[k - 1]) row.frequencies[k] = row.frequencies[k - 1] + 1;
        }
        return row;
    }

    ModelPool pool_;
    std::optional<double> limit_;
};

}  // namespace

std::unique_ptr<Analyser> pooled_analyser(double band, const FormantOptions& options) {
    return std::make_unique<PooledAnalyser>(band, options);
}

}  // namespace voxspan::phonetics
