#include "phonetics/prior.hpp"

#include <algorithm>
#include <vector>

#include "phonetics/frames.hpp"
#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "signal/sums.hpp"

namespace voxspan::phonetics {
namespace {

constexpr std::size_t prior_bands = 64, speaker_bands = prior_bands / 2;

// tools/training/formants.py makes the weights.
alignas(64) constexpr std::uint32_t formant_weights[] = {
#include "formants_weights.inc"
};
constexpr Network::Block formant_blocks[] = {{1, 1}, {2, 2}, {5, 5}};
constexpr Network::Model formant_model{1,
                                       prior_frames * prior_bands + speaker_bands + 1,
                                       256,
                                       128,
                                       128,
                                       formant_blocks,
                                       std::size(formant_blocks),
                                       formant_weights};
static_assert(std::size(formant_weights) == Network::words_of(formant_model));
constexpr Scale formant_scales[chosen_formants] = {
    {0, 40, 180.0f, 1500.0f}, {40, 48, 500.0f, 3900.0f}, {88, 40, 1200.0f, 5000.0f}};

/// A scale's places, as log frequencies.
struct Ruler {
    float lowest, spacing;
};

const Ruler& ruler(std::size_t k) {
    static const auto rulers = [] {
        std::array<Ruler, chosen_formants> found;
        for (std::size_t n = 0; n < chosen_formants; ++n)
            found[n] = {std::log(formant_scales[n].lowest), formant_scales[n].spacing()};
        return found;
    }();
    return rulers[k];
}

/// (frames, prior_bands): mean powers in bands that widen from one bin at 100 Hz to six at 6 kHz.
MatrixOf<float> prior_band_powers(const Matrix& spectra) {
    constexpr double knee = 1100.0, lowest = 90.0, highest = 6200.0;
    std::size_t edges[prior_bands + 1];
    for (std::size_t b = 0; b <= prior_bands; ++b) {
        const double hertz =
            (knee + lowest) * std::pow((knee + highest) / (knee + lowest), double(b) / prior_bands) - knee;
        edges[b] = std::size_t(hertz / bin_width + 0.5);
    }
    MatrixOf<float> powers(spectra.rows(), prior_bands);
    for (std::size_t t = 0; t < spectra.rows(); ++t) {
        for (std::size_t b = 0; b < prior_bands; ++b) {
            double sum = 0.0;
            for (std::size_t k = edges[b]; k < edges[b + 1]; ++k) sum += spectra(t, k);
            powers(t, b) = float(sum) / float(edges[b + 1] - edges[b]);
        }
    }
    return powers;
}

// A step's spectra count toward its speaker's by how they stand out, so a quiet speaker counts as a loud one does.
void add_speakers(const std::vector<float>& prominence, MatrixOf<float>& inputs) {
    constexpr std::size_t reach = 50;  // steps
    const std::size_t count = inputs.rows();
    Matrix running(count + 1, speaker_bands + 1);
    for (std::size_t t = 0; t < count; ++t) {
        for (std::size_t b = 0; b <= speaker_bands; ++b) {
            const float level = b < speaker_bands ? (inputs(t, 2 * b) + inputs(t, prior_bands + 2 * b + 1)) / 2 : 1.0f;
            running(t + 1, b) = running(t, b) + prominence[t] * level;
        }
    }
    for (std::size_t t = 0; t < count; ++t) {
        const Span<const double> before = running.row(t - std::min(t, reach)),
                                 after = running.row(std::min(t + reach + 1, count));
        const double scale = 1 / (after[speaker_bands] - before[speaker_bands] + 1e-3);
        for (std::size_t b = 0; b < speaker_bands; ++b)
            inputs(t, prior_frames * prior_bands + b) = float(scale * (after[b] - before[b]));
    }
}

// A step's own log spectra; the mean of those within a second, which shows the speaker and the microphone; and its
// level against the syllable's.
MatrixOf<float> inputs_from(const MatrixOf<float>& powers, std::size_t first) {
    constexpr std::size_t own = prior_frames * prior_bands, syllable = 6;
    const std::size_t count = pieces(powers.rows() - first, prior_frames);
    MatrixOf<float> inputs(count, formant_model.inputs);
    std::vector<float> levels(count), prominence(count);
    for (std::size_t t = 0; t < count; ++t) {
        float* row = inputs.row(t).data();
        for (std::size_t k = 0; k < prior_frames; ++k) {
            std::copy_n(powers.row(std::min(first + prior_frames * t + k, powers.rows() - 1)).begin(), prior_bands,
                        row + k * prior_bands);
        }
        levels[t] = sum_of(own, [row](std::size_t b) { return row[b]; });
        dispatch<Network>().compress(row, own, 1 / levels[t]);
    }
    for (std::size_t t = 0; t < count; ++t) {
        const Span<const float> near = nearby(levels, t, syllable);
        prominence[t] = levels[t] / *std::max_element(near.begin(), near.end());
        inputs(t, inputs.columns() - 1) = std::max(std::log(prominence[t]), -9.0f) / 2 + 1;
        const Span<const float> further = nearby(levels, t, 4 * syllable);
        prominence[t] *= std::sqrt(levels[t] / *std::max_element(further.begin(), further.end()));
    }
    add_speakers(prominence, inputs);
    return inputs;
}

}  // namespace

MatrixOf<float> formant_inputs(const Matrix& spectra) { return inputs_from(prior_band_powers(spectra), 0); }

// Frames can be paired in two ways. With the mean of both, it does not matter at which frame a recording starts.
MatrixOf<float> formant_probabilities(const Matrix& spectra) {
    const MatrixOf<float> powers = prior_band_powers(spectra);
    MatrixOf<float> frames(spectra.rows(), formant_model.outputs);
    for (std::size_t first = 0; first < std::min(prior_frames, frames.rows()); ++first) {
        MatrixOf<float> scores = run_network(formant_model, inputs_from(powers, first));
        for (std::size_t t = 0; t < scores.rows(); ++t) {
            for (const Scale& scale : formant_scales) softmax(scores.row(t).slice(scale.first, scale.count));
        }
        for (std::size_t t = first; t < frames.rows(); ++t) {
            const Span<float> mean = frames.row(t);
            std::transform(
                mean.begin(), mean.end(), scores.row((t - first) / prior_frames).begin(), mean.begin(),
                [share = 1 / float(first + 1)](float sofar, float next) { return sofar + share * (next - sofar); });
        }
    }
    return frames;
}

Prior::Prior(Span<const float> probabilities) : probabilities_(probabilities) {
    float left[formant_model.outputs];
    std::copy(probabilities.begin(), probabilities.end(), left);
    for (std::size_t k = 0; k < chosen_formants; ++k) {
        const Span<float> own(left + formant_scales[k].first, formant_scales[k].count);
        tops_[k] = *std::max_element(own.begin(), own.end());
        take_peaks(own, formant_scales[k], 3, peaks_[k]);
        // The network is taught each place as a bell with this variance.
        for (Peak& peak : peaks_[k]) peak.variance = std::max(peak.variance - square(ruler(k).spacing) / 2, 0.0f);
    }
}

bool Prior::holds(std::size_t k, float log_frequency) {
    const float place = (log_frequency - ruler(k).lowest) / ruler(k).spacing;
    return place >= 0 && place < float(formant_scales[k].count - 1);
}

float Prior::cost(std::size_t k, float log_frequency) const {
    constexpr float least = 1e-4f;  // of the top: the network is never that sure
    const Scale& scale = formant_scales[k];
    const float place = (log_frequency - ruler(k).lowest) / ruler(k).spacing;
    const float* p = &probabilities_[scale.first + std::size_t(place)];
    return -std::log((p[0] + (place - std::floor(place)) * (p[1] - p[0])) / tops_[k] + least);
}

float Prior::doubt(std::size_t k, float log_frequency) const {
    constexpr float same_peak = 0.1f;
    const float* p = &probabilities_[formant_scales[k].first];
    return sum_of(formant_scales[k].count,
                  [p, start = ruler(k).lowest - log_frequency, spacing = ruler(k).spacing](std::size_t i) {
                      return p[i] * std::max(square(start + spacing * float(int(i))) - square(same_peak), 0.0f);
                  });
}

}  // namespace voxspan::phonetics
