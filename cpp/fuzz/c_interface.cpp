// Sequences of calls to the C interface succeed exactly when voxspan.h says, and keep its promises.

#include <algorithm>

#include "input.hpp"
#include "voxspan/voxspan.h"

namespace voxspan::fuzzing {
namespace {

using Sound = std::vector<float>;

voxspan_error error;

/// Whether a call succeeded. Nothing here can run out of memory or touches a file.
bool passed(voxspan_status status) {
    EXPECT(status == VOXSPAN_OK || status == VOXSPAN_INVALID_ARGUMENT);
    EXPECT((status == VOXSPAN_OK) == (error.message[0] == '\0'));
    return status == VOXSPAN_OK;
}

bool finite(const Sound& x) {
    return std::all_of(x.begin(), x.end(), [](float sample) { return std::isfinite(sample); });
}

/// Feeds one sound to a stream in chunks and then whole, and returns the numbers that both ways must give.
template <class Stream, class Push, class Flush, class Collect>
std::vector<double> feed(Stream* stream, Push push, Flush flush, Collect collect, const Sound& x, std::size_t chunk) {
    std::vector<double> found[2];
    for (std::vector<double>& numbers : found) {
        for (std::size_t at = 0; at < x.size(); at += chunk) {
            const Sound part(x.begin() + at, x.begin() + std::min(x.size(), at + chunk));
            const bool good = finite(part);
            EXPECT(collect(numbers, [&](auto out) { return push(stream, part.data(), part.size(), out, &error); }) ==
                   good);
            if (!good) return {};
        }
        EXPECT(collect(numbers, [&](auto out) { return flush(stream, out, &error); }));
        chunk = x.size();
    }
    EXPECT(found[0] == found[1]);
    return found[0];
}

void spot(const voxspan_recognizer* recognizer, const Sound& x, Input& input) {
    voxspan_spotter* spotter;
    if (!passed(voxspan_spotter_new(recognizer, input.rate(), &spotter, &error))) return;
    const auto collect = [](std::vector<double>& numbers, auto call) {
        voxspan_matches* events;
        if (!passed(call(&events))) return events != nullptr;
        for (const voxspan_match* event = events->items; event != events->items + events->count; ++event) {
            check_match(*event);
            EXPECT(event->label);
            numbers.insert(numbers.end(), {event->start, event->end, event->confidence});
        }
        voxspan_matches_free(events);
        return true;
    };
    feed(spotter, voxspan_spotter_push, voxspan_spotter_flush, collect, x, 1 + input.up_to(2000));
    EXPECT(passed(voxspan_spotter_reset(spotter, &error)));
    voxspan_spotter_free(spotter);
}

void words(Input& input) {
    voxspan_recognizer* recognizer;
    if (!passed(voxspan_recognizer_new(input.rate(), &recognizer, &error))) return;
    Sound x = input.sound();
    for (std::size_t calls = 0; calls < 6 && input.remaining_bytes(); ++calls) {
        const std::string text = input.rarely() ? input.ConsumeRandomLengthString(600) : "word";
        const voxspan_label some{input.ConsumeBool() ? text.c_str() : nullptr, std::int64_t(input.up_to(2)) - 1};
        const voxspan_label* label = input.rarely() ? nullptr : &some;
        if (input.ConsumeBool()) x = input.sound();
        const std::size_t call = calls ? input.up_to(6) : 0;
        if (call <= 1) passed(voxspan_recognizer_add(recognizer, x.data(), x.size(), input.rate(), label, &error));
        if (call == 2) passed(voxspan_recognizer_remove(recognizer, label, &error));
        if (call == 3) passed(voxspan_recognizer_set_sensitivity(recognizer, input.setting(1, 0), label, &error));
        if (call == 4) spot(recognizer, x, input);
        if (call < 5) continue;

        voxspan_labels* known;
        voxspan_match* match;
        const std::size_t rate = input.rate();
        EXPECT(passed(voxspan_recognizer_words(recognizer, &known, &error)));
        const bool good = known->count && finite(x) && 8000 <= rate && rate <= 192000;
        if (passed(voxspan_recognizer_recognize(recognizer, x.data(), x.size(), rate, &match, &error))) {
            check_match(*match);
            EXPECT(good && match->runner_up_count <= known->count);
        } else {
            EXPECT(!match && (!good || 20 * x.size() < rate));
        }
        voxspan_match_free(match);
        voxspan_labels_free(known);
    }
    voxspan_recognizer_free(recognizer);
}

void formants(Input& input) {
    const voxspan_formant_options options{input.up_to(5), input.setting(0, 0.1), input.up_to(2)};
    const std::size_t rate = input.rate();
    voxspan_formant_stream* stream;
    if (!passed(voxspan_formant_stream_new(rate, &options, &stream, &error))) return;
    const auto collect = [](std::vector<double>& numbers, auto call) {
        voxspan_formant_track* track;
        if (!passed(call(&track))) return track != nullptr;
        for (std::size_t k = 0; k < track->frames * track->count; ++k) {
            const double hertz = track->frequencies[k], width = track->bandwidths[k], spread = track->deviations[k];
            EXPECT(std::isfinite(track->times[k / track->count]) && track->voiced[k / track->count] <= 1);
            EXPECT(std::isnan(hertz) ||
                   (hertz > 0 && width > 0 && spread >= 0 && std::isfinite(hertz + width + spread)));
            EXPECT(k % track->count == 0 || !(hertz < track->frequencies[k - 1]));
            numbers.push_back(std::isnan(hertz) ? 0 : hertz);
        }
        voxspan_formant_track_free(track);
        return true;
    };
    const Sound x = input.sound();
    const auto streamed =
        feed(stream, voxspan_formant_stream_push, voxspan_formant_stream_flush, collect, x, 1 + input.up_to(2000));
    voxspan_formant_stream_free(stream);
    if (!input.rarely()) return;
    std::vector<double> whole;
    collect(whole, [&](auto out) { return voxspan_formants(x.data(), x.size(), rate, &options, out, &error); });
    EXPECT(whole == streamed);
}

void denoise(Input& input) {
    const Sound noise = input.ConsumeBool() ? input.sound() : Sound();
    const std::size_t channels = input.rarely() ? input.up_to(5) : 1;
    const voxspan_denoise_options options{input.setting(0, 10), channels, noise.data(), noise.size(), input.up_to(2)};
    voxspan_denoiser* denoiser;
    if (!passed(voxspan_denoiser_new(input.rate(), &options, &denoiser, &error))) return;
    const auto collect = [](std::vector<double>& numbers, auto call) {
        voxspan_samples* output;
        if (!passed(call(&output))) return output != nullptr;
        numbers.insert(numbers.end(), output->items, output->items + output->count);
        voxspan_samples_free(output);
        return true;
    };
    Sound x = input.sound();
    x.resize(x.size() / channels * channels);
    const auto y =
        feed(denoiser, voxspan_denoiser_push, voxspan_denoiser_flush, collect, x, channels * (1 + input.up_to(2000)));
    voxspan_denoiser_free(denoiser);
    if (!finite(x)) return;
    const Sound output(y.begin(), y.end());
    EXPECT(output.size() == x.size() && finite(output));
    EXPECT(options.strength != 0 || output == x);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Input input(data, size);
    input.PickValueInArray({words, words, formants, denoise})(input);
    return 0;
}

}  // namespace voxspan::fuzzing
