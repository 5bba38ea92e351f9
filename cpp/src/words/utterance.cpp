#include "words/utterance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "words/activity.hpp"

namespace voxspan {
namespace {

FrameTable spectra_of(const std::vector<float>& samples, std::vector<std::size_t> frames, const Execution& execution) {
    for (std::size_t& frame : frames) frame *= analysis_hop;
    FrameTable spectra(band_count, frames.size());
    const kernels::Columns<float> out = spectra.writable();
    constexpr std::size_t step = 64 * kernels::max_lanes<float>;
    for (std::size_t first = 0; first < frames.size(); first += step) {
        checkpoint(execution);
        dispatch<kernels::LogSubspace>().spectra(samples.data(), &frames[first], std::min(step, frames.size() - first),
                                                 bands().synthesis.data(), out.entries + first, out.stride);
    }
    return spectra;
}

/// The quiet frames' mean log spectrum is the noise if they lie in pauses. A trimmed word has no pauses, and its
/// quiet frames hold speech; but speech leaves valleys, and those give the level of white noise.
Spectrum estimate_noise(const FrameTable& quiet, float pause_evidence) {
    Spectrum measured, whitened;
    for (std::size_t b = 0; b < band_count; ++b) {
        float sum = 0.0f;
        for (const float power : quiet.row(b)) sum += std::log(power);
        measured[b] = std::exp(sum / float(quiet.frames()));
        whitened[b] = measured[b] / bands().white[b];
    }
    const auto lower_quartile = whitened.begin() + (band_count - 1) / 4;
    std::nth_element(whitened.begin(), lower_quartile, whitened.end());
    constexpr float speech_in_valleys = 1.16f;  // by this factor the valleys overstate the noise
    constexpr float least_trust = 0.2f;
    const float trust = least_trust + (1 - least_trust) * pause_evidence;

    Spectrum noise;
    for (std::size_t b = 0; b < band_count; ++b) {
        const float white = std::min(measured[b], *lower_quartile / speech_in_valleys * bands().white[b]);
        noise[b] = white * std::pow(measured[b] / white, trust);
    }
    return noise;
}

/// The mean power of the loudest 120 ms, less the noise.
float speech_level(std::vector<float> powers, float noise_power) {
    const std::size_t count = std::min<std::size_t>(12, pieces(powers.size(), 2));
    std::nth_element(powers.begin(), powers.begin() + count - 1, powers.end(), std::greater<>());
    const float loudest = std::accumulate(powers.begin(), powers.begin() + count, 0.0f) / float(count);
    return std::max(loudest - noise_power, 0.1f * noise_power);
}

}  // namespace

Utterance analyse(const ConditionedSignal& signal, const Execution& execution) {
    Activity activity = survey_activity(signal.samples);
    Utterance result;
    result.silent = signal.amplitude == 0.0 || (signal.amplitude < 1e-3 && activity.contrast < 4.0f);
    result.noise = estimate_noise(spectra_of(signal.samples, activity.quiet, execution), activity.pause_evidence);
    result.spectra = spectra_of(signal.samples, activity.near_sound, execution);
    result.frames = std::move(activity.near_sound);

    const float scale = 1.0f / speech_level(frame_powers(result.spectra), power_of(result.noise));
    for (std::size_t b = 0; b < band_count; ++b) {
        for (float& power : result.spectra.row(b)) power *= scale;
        result.noise[b] *= scale;
    }
    return result;
}

}  // namespace voxspan
