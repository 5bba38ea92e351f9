#include "phonetics/voice.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "phonetics/frames.hpp"
#include "phonetics/harmonics.hpp"
#include "platform/dispatch.hpp"
#include "signal/sums.hpp"
#include "signal/windows.hpp"
#include "voxspan/resample.hpp"

namespace voxspan::phonetics {
namespace {

/// Pitch is judged below 1.8 kHz, where the harmonics are strongest.
constexpr std::size_t decimation = rate / pitch_rate, low_hop = hop / decimation;
constexpr float no_power = 1e-30f;

std::vector<float> hann(std::size_t length) {
    std::vector<float> window(length);
    for (std::size_t i = 0; i < length; ++i)
        window[i] = square(float(std::sin(pi * (double(i) + 0.5) / double(length))));
    return window;
}

/// A signal as it is analysed, with a range of 1.
struct Voicing {
    double scale;              // what it was divided by
    std::vector<float> low;    // pre-emphasised; frame t's stretch starts at t hops
    std::vector<float> whole;  // each frame's power in the whole band
    std::vector<float> own;    // the power of `low` in each frame's own 10 ms
};

/// Under a window of 40 ms, about as wide as Praat's for pitches from 100 Hz, and without the offset.
std::vector<float> windowed_powers(Span<const float> y, std::size_t count) {
    constexpr std::size_t length = 640, lead = (length - frame_length) / 2;
    static const std::vector<float> window = hann(length);
    std::vector<float> powers(count);
    for (std::size_t t = 0; t < count; ++t) {
        const std::size_t missing = lead - std::min(lead, t * hop);
        const Span<const float> x = y.slice(t * hop + missing - lead, length - missing);
        const float* w = &window[missing];
        const float weight = x.size() == length ? length / 2.0f : sum_of(x.size(), [w](std::size_t i) { return w[i]; });
        const float mean = x[0] + sum_of(x.size(), [&](std::size_t i) { return w[i] * (x[i] - x[0]); }) / weight;
        powers[t] = sum_of(x.size(), [&](std::size_t i) { return w[i] * square(x[i] - mean); }) / weight;
    }
    return powers;
}

Voicing prepare(Signal x) {
    constexpr double emphasis = 0.85;
    static const Resampler low_pass(rate, pitch_rate, {0.8, 1.1, 50.0});
    const std::size_t count = (x.size() - frame_length) / hop + 1;
    const double mean = sum_of(x.size(), [&](std::size_t i) { return x[i] - x[0]; }) / double(x.size()) + x[0];
    const double scale =
        sum_of(x.size(), [&](std::size_t i) { return std::abs(x[i] - mean); }) / double(x.size()) + 1e-300;
    std::vector<double> y(x.size()), low;
    std::transform(x.begin(), x.end(), y.begin(),
                   [&, factor = 1 / scale](double sample) { return (sample - mean) * factor; });
    Resampler resampler = low_pass;
    resampler.push(y, low);
    resampler.flush(low);

    constexpr std::size_t lead = (Periodicity::length - frame_length / decimation) / 2;
    Voicing signal{scale, std::vector<float>(low.size() + 2 * lead),
                   windowed_powers(std::vector<float>(y.begin(), y.end()), count), std::vector<float>(count)};
    for (std::size_t i = 1; i < low.size(); ++i) signal.low[lead + i] = float(low[i] - emphasis * low[i - 1]);
    for (std::size_t t = 0; t < count; ++t) {
        const float* middle = &signal.low[t * low_hop + (Periodicity::length - low_hop) / 2];
        signal.own[t] = sum_of(low_hop, [middle](std::size_t i) { return square(middle[i]); }) / low_hop + no_power;
    }
    return signal;
}

/// Puts each frame's power and lowest bins against the mean of the quietest fifth of the frames within a second, by
/// which a motor's steady partials are told from a voice's.
void add_background(MatrixOf<float>& inputs) {
    constexpr std::size_t stretch = 25, reach = 100, level = rise_input;
    std::vector<float> levels(inputs.rows());
    for (std::size_t t = 0; t < levels.size(); ++t) levels[t] = inputs(t, level);
    std::vector<std::size_t> quiet;
    for (std::size_t first = 0; first < levels.size(); first += stretch) {
        quiet.resize(std::min(first + stretch + reach, levels.size()) - (first - std::min(first, reach)));
        std::iota(quiet.begin(), quiet.end(), first - std::min(first, reach));
        const std::size_t count = (quiet.size() + 4) / 5;
        std::nth_element(quiet.begin(), quiet.begin() + count - 1, quiet.end(),
                         [&](std::size_t a, std::size_t b) { return levels[a] < levels[b]; });
        float floor = 0.0f, shape[background_bins] = {};
        for (const std::size_t t : Span<const std::size_t>(quiet).slice(0, count)) {
            floor += levels[t] / float(count);
            for (std::size_t k = 0; k < background_bins; ++k) shape[k] += inputs(t, k) * (1 / float(count));
        }
        for (std::size_t t = first; t < std::min(first + stretch, levels.size()); ++t) {
            const float rise = levels[t] - floor;
            inputs(t, level) = std::clamp(rise, -1.0f, 3.0f) - 1;
            for (std::size_t k = 0; k < background_bins; ++k)
                inputs(t, level + 1 + k) = std::clamp(inputs(t, k) - shape[k] + rise, -0.5f, 2.0f) - 0.5f;
        }
    }
}

/// Last come the frame's power against its neighbours', and against the whole band.
MatrixOf<float> inputs_of(const Voicing& signal) {
    static const std::vector<float> window = hann(Periodicity::length), roots = unit_roots<float>(Periodicity::length);
    const std::size_t count = signal.own.size();
    MatrixOf<float> inputs(count, pitch_input_count);
    dispatch<Resonances>().periodicity({signal.low.data(), signal.low.size(), count, Periodicity::length, low_hop},
                                       window.data(), roots.data(), inputs.data(), inputs.columns());
    add_background(inputs);
    for (std::size_t t = 0; t < count; ++t) {
        const auto loudest = [&](std::size_t reach) {
            const Span<const float> near = nearby(signal.own, t, reach);
            return *std::max_element(near.begin(), near.end());
        };
        const auto relative = [&](float power) {
            return std::clamp(std::log(signal.own[t]) - std::log(power), -9.0f, 9.0f) / 2;
        };
        const float levels[] = {relative(loudest(2)), relative(loudest(12)) + 1, relative(loudest(40)) + 1,
                                relative(signal.whole[t] + no_power) + 1};
        std::copy_backward(std::begin(levels), std::end(levels), inputs.row(t).end());
    }
    return inputs;
}

/// Mains hum is periodic too, but it keeps exact time, as no voice does, and it is the floor that louder sounds stand
/// on.
bool is_hum(const Voicing& signal, std::size_t t, float loudest) {
    constexpr float under_speech = 0.05f, floor_spread = 2.5f, least_likeness = 0.5f;
    constexpr std::size_t length = 180, tenth = pitch_rate / 10;  // 0.1 s is whole cycles of 50 and of 60 Hz
    if (signal.whole[t] > under_speech * loudest) return false;
    const Span<const float> near = nearby(signal.whole, t, 50);
    if (signal.whole[t] > floor_spread * *std::min_element(near.begin(), near.end())) return false;
    const std::size_t start = t * low_hop + (Periodicity::length - length) / 2;
    const auto repeats = [&](std::size_t first, std::size_t later) {
        if (first + later + length > signal.low.size()) return false;
        const float *a = &signal.low[first], *b = a + later;
        const auto product = [&](const float* u, const float* v) {
            return double(sum_of(length, [=](std::size_t i) { return u[i] * v[i]; }));
        };
        return product(a, b) > least_likeness * std::sqrt(product(a, a) * product(b, b));
    };
    const auto on_a_side = [&](std::size_t gap) {
        return repeats(start, gap) || (start >= gap && repeats(start - gap, gap));
    };
    return on_a_side(tenth) && (on_a_side(2 * tenth) || signal.low.size() < 5 * tenth);
}

/// The harmonics place the pitch more exactly than the network does, as far as the frame is periodic.
float exact_pitch(const Voicing& signal, const MatrixOf<float>& inputs, std::size_t t, float hertz,
                  const PitchTuning& tuning) {
    const std::size_t lag =
        std::clamp(std::size_t(pitch_rate / hertz), Periodicity::shortest, Periodicity::longest - 1);
    const float* r = &inputs(t, Periodicity::bins + lag - Periodicity::shortest);
    const float trust = std::clamp(tuning.trust * std::max(r[0], r[1]) / Periodicity::gain, 0.0f, 1.0f);
    const Span<const float> frame = Span<const float>(signal.low).slice(t * low_hop, Periodicity::length);
    return hertz +
           trust * (pitch_rate * instantaneous_pitch(frame, instantaneous_pitch(frame, hertz / pitch_rate)) - hertz);
}

}  // namespace

MatrixOf<float> pitch_inputs(Signal x) { return inputs_of(prepare(x)); }

std::vector<Voice> measure_voice(Signal x, const PitchTuning& tuning) {
    constexpr double hearing_threshold = 2e-5;  // in pascals
    constexpr float rounding = 1e-13f;
    const Voicing signal = prepare(x);
    const MatrixOf<float> inputs = inputs_of(signal);
    const std::vector<double> pitches = pitch_path(inputs, tuning);
    std::vector<float> ranked = signal.whole;
    const auto sustained = ranked.begin() + std::min<std::size_t>(8, ranked.size() - 1);  // longer than a click
    std::nth_element(ranked.begin(), sustained, ranked.end(), std::greater<>());
    const float loudest = *sustained;
    const double level = 20 * std::log10(signal.scale / hearing_threshold);
    std::vector<Voice> voice(pitches.size());
    for (std::size_t t = 0; t < voice.size(); ++t) {
        const bool sounds = signal.whole[t] > rounding;
        voice[t].pitch = sounds && !std::isnan(pitches[t]) && !is_hum(signal, t, loudest)
                             ? exact_pitch(signal, inputs, t, float(pitches[t]), tuning)
                             : NAN;
        voice[t].intensity = sounds ? level + 10 * std::log10(signal.whole[t]) : Voice::silence;
    }
    return voice;
}

}  // namespace voxspan::phonetics
