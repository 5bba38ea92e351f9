#include "words/utterance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "signal/noise.hpp"
#include "signal/sums.hpp"
#include "words/activity.hpp"

namespace voxspan {
namespace {

FrameTable spectra_of(const std::vector<float>& samples, std::vector<std::size_t> frames, const Execution& execution) {
    for (std::size_t& frame : frames) frame *= analysis_hop;
    FrameTable spectra(band_count, frames.size());
    const Columns<float> out = spectra.writable();
    constexpr std::size_t step = 64 * kernels::max_lanes<float>;
    for (std::size_t first = 0; first < frames.size(); first += step) {
        checkpoint(execution);
        dispatch<LogSubspace>().spectra(samples.data(), &frames[first], std::min(step, frames.size() - first),
                                        bands().synthesis.data(), out.entries + first, out.stride);
    }
    return spectra;
}

Spectrum typical_of(const FrameTable& spectra, const std::vector<std::size_t>& columns) {
    return typical_spectrum<band_count>(columns.size(),
                                        [&](std::size_t b, std::size_t k) { return spectra.row(b)[columns[k]]; });
}

/// The rank of a spectrum's valleys among its bands.
constexpr std::size_t lower_quartile = (band_count - 1) / 4;

/// The floor's spectrum is the noise if its frames lie in pauses. A trimmed word has no pauses, and its quiet frames
/// hold speech; but speech leaves valleys, and those give the level of white noise.
Spectrum noise_under(const Spectrum& floor, float pause_evidence) {
    constexpr float speech_in_valleys = 1.16f;  // by this factor the valleys overstate the noise
    constexpr float least_trust = 0.2f;
    const float level = valley_ratio(floor, bands().white, lower_quartile) / speech_in_valleys;
    const float trust = least_trust + (1 - least_trust) * pause_evidence;
    Spectrum noise;
    for (std::size_t b = 0; b < band_count; ++b) {
        const float white = std::min(floor[b], level * bands().white[b]);
        noise[b] = white * std::pow(floor[b] / white, trust);
    }
    return noise;
}

/// Padding, a fade or a noise gate leaves stretches that are quieter than the noise under the word. They show in that
/// even the valleys of the faintest sounds lie far above them. The noise is then taken from those sounds, and also
/// fills the quiet stretches.
void look_past_padding(const std::vector<float>& energies, float floor_energy, float peak, Utterance& utterance) {
    constexpr float above_floor = 4.0f;  // in energy, for a frame to be clear of the quiet stretches
    constexpr float far_above = 10.0f;
    constexpr float caution = 0.6f;  // in a clean recording those valleys are speech, and too much noise would hide it
    const float threshold = std::min(peak, above_floor * floor_energy);
    const Floor floor = find_floor(energies, threshold, peak);
    const Spectrum faintest = typical_of(utterance.spectra, floor.frames);
    if (valley_ratio(faintest, utterance.noise, lower_quartile) < far_above) return;

    const Spectrum noise = noise_under(faintest, floor.pause_evidence);
    for (std::size_t b = 0; b < band_count; ++b) {
        utterance.noise[b] = std::max(utterance.noise[b], caution * noise[b]);
        const Span<float> band = utterance.spectra.row(b);
        for (std::size_t t = 0; t < band.size(); ++t) {
            if (energies[t] < threshold) band[t] = std::max(band[t], utterance.noise[b]);
        }
    }
}

/// The energy that a frame has at high frequencies in the recording itself, on the scale of `frame_energies`.
float high_energy(const ConditionedSignal& signal, std::size_t frame) {
    const std::size_t hop = signal.source_rate * analysis_hop / analysis_rate, lag = pieces(signal.source_rate, 16000);
    const Signal x = signal.source.slice(std::size_t(frame_start(frame) * double(signal.source_rate)), hop + lag);
    if (x.size() <= lag) return 0.0f;
    const float sum = sum_of(x.size() - lag, [&, scale = 1 / signal.amplitude](std::size_t i) {
        return square(float((x[i + lag] - x[i]) * scale));
    });
    return sum * LogSubspace::frame_length / float(hop);
}

/// Lengthens each run of frames while a fricative goes on that lies above the band of the spectra.
std::vector<std::size_t> with_fricatives(const std::vector<std::size_t>& frames, const ConditionedSignal& signal,
                                         const Floor& floor, float peak) {
    constexpr std::size_t longest = 20;
    if (signal.source_rate <= analysis_rate || !signal.cuts.empty()) return frames;
    const float noise =
        sum_of(floor.frames.size(), [&](std::size_t k) { return high_energy(signal, floor.frames[k]); }) /
        float(floor.frames.size());
    const auto hisses = [&](std::size_t t) { return high_energy(signal, t) > std::max(4 * noise, 0.02f * peak); };
    std::vector<std::size_t> longer;
    longer.reserve(frames.size());
    for (std::size_t k = 0; k < frames.size(); ++k) {
        const std::size_t t = frames[k], free = longer.empty() ? 0 : longer.back() + 1;
        const std::size_t next = k + 1 < frames.size() ? frames[k + 1] : frame_count(signal.samples);
        std::size_t first = t, stop = t + 1;
        while (first > free && t - first < longest && hisses(first - 1)) --first;
        while (stop < next && stop - t <= longest && hisses(stop)) ++stop;
        while (first < stop) longer.push_back(first++);
    }
    return longer;
}

}  // namespace

float normalise_level(Span<float> powers, FrameTable& spectra, Spectrum& noise) {
    constexpr float least_over_noise = 0.1f;
    const float background = power_of(noise);
    const float scale = 1 / std::max(loudest_power(powers) - background, least_over_noise * background);
    for (std::size_t b = 0; b < band_count; ++b) {
        for (float& power : spectra.row(b)) power *= scale;
        noise[b] *= scale;
    }
    return scale;
}

Utterance analyse(ConditionedSignal signal, const Execution& execution) {
    constexpr float dead_air = 2e-6f;  // of the peak: dropouts and gating, which say nothing about the noise
    // A muted microphone gives a hiss below -60 dB of full scale, with nothing rising out of it.
    constexpr double muted_amplitude = 1e-3;

    const std::vector<float> energies = frame_energies(signal.samples);
    std::vector<float> reordered = energies;
    const float peak = sustained_peak(reordered);
    const Floor floor = find_floor(energies, dead_air * peak, peak);

    std::vector<std::size_t> columns(floor.frames.size());
    std::iota(columns.begin(), columns.end(), 0);
    const Spectrum quietest = typical_of(spectra_of(signal.samples, floor.frames, execution), columns);
    const std::vector<std::size_t> kept =
        with_fricatives(frames_near_sound(energies, floor, peak), signal, floor, peak);
    const bool silent = signal.amplitude < muted_amplitude && !rises(peak, floor.energy, Rise::over_hiss);
    Utterance utterance{{spectra_of(signal.samples, kept, execution), noise_under(quietest, floor.pause_evidence), {}},
                        std::move(signal),
                        kept,
                        silent};

    std::vector<float> kept_energies;
    for (const std::size_t t : kept) kept_energies.push_back(energies[t]);
    look_past_padding(kept_energies, floor.energy, peak, utterance);
    std::vector<float> powers;
    frame_powers(utterance.spectra, powers);
    normalise_level(powers, utterance.spectra, utterance.noise);
    return utterance;
}

bool is_steady(const Utterance& utterance) {
    std::vector<float> powers;
    frame_powers(utterance.spectra, powers);
    const float loudest = loudest_power(powers);
    const auto faint = powers.begin() + powers.size() / 10;
    std::nth_element(powers.begin(), faint, powers.end());
    return !rises(loudest, *faint, Rise::of_a_word);
}

}  // namespace voxspan
