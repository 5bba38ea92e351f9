#include <algorithm>

#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("phonetics");

const Samples open_vowel{730, 1150, 2450, 3450, 4500, 5500, 6500}, front_vowel{400, 1900, 2600, 3450, 4500, 5500, 6500};

TEST_CASE("the formants of a glide are those of its resonators, and pauses have none") {
    const Samples quiet(4800);
    const FormantTrack track = formants(joined({quiet, glide(open_vowel, front_vowel, 0.6, 16000), quiet}), 16000);
    size_t in_the_vowel = 0, in_the_pause = 0;
    for (size_t t = 0; t < track.times.size(); ++t) {
        const double share = (track.times[t] - 0.3) / 0.6;
        if (share < -0.2) in_the_pause += !track.voiced[t] && std::isnan(track.frequencies(t, 0));
        if (share < 0.15 || share > 0.85) continue;
        in_the_vowel += track.voiced[t];
        for (size_t k = 0; k < 3; ++k) {
            CHECK(std::abs(track.frequencies(t, k) - (open_vowel[k] + share * (front_vowel[k] - open_vowel[k]))) < 70);
        }
    }
    CHECK(in_the_vowel >= 40);
    CHECK(in_the_pause >= 15);
}

TEST_CASE("the pitch is that of the pulses, whole or from a stream that is restored on the way") {
    const Samples quiet(4800), x = joined({quiet, glide(open_vowel, front_vowel, 0.6, 16000), quiet});
    const PitchTrack track = pitch(x, 16000);
    CHECK(std::isnan(track.frequencies[10]));
    CHECK(track.intensity[10] == -300);
    for (size_t t = 35; t < 80; ++t) CHECK(std::abs(track.frequencies[t] - 16000.0 / 133) < 0.5);
    CHECK(gap(formants(x, 16000).pitch, track.frequencies) == 0);

    PitchStream stream(16000);
    CHECK(stream.push(Signal(x).slice(0, 7001)).times.empty());
    stream = PitchStream::from_bytes(stream.to_bytes());
    stream.push(Signal(x).slice(7001));
    CHECK(gap(stream.flush().frequencies, track.frequencies) == 0);
    CHECK_REFUSED("time_step", pitch(x, 16000, {0.0}));
}

TEST_CASE("the paper's method finds the first formant of a steady vowel") {
    FormantOptions options;
    options.method = FormantMethod::paper;
    options.iterations = 5;
    const FormantTrack track = formants(glide(open_vowel, open_vowel, 0.15, 16000), 16000, options);
    CHECK(track.time_step == 0.0075);
    Samples first;
    for (size_t t = 0; t < track.times.size(); ++t) first.push_back(track.frequencies(t, 0));
    const auto is_near = [](double hertz) { return std::abs(hertz - 730) < 120; };
    CHECK(2 * size_t(std::count_if(first.begin(), first.end(), is_near)) > first.size());
}

TEST_CASE("a formant stream gives the frames of one call, though it refuses chunks and is restored on the way") {
    const Samples x = word("eye", 0.3, 11025);
    const FormantTrack whole = formants(x, 11025);
    FormantStream stream(11025);
    for (size_t at = 0; at < x.size(); at += 999) {
        CHECK(stream.push(Signal(x).slice(at, 999)).times.empty());
        CHECK_REFUSED("NaN", stream.push(Samples{NAN}));
        if (at == 4 * 999) stream = FormantStream::from_bytes(stream.to_bytes());
    }
    const FormantTrack pieces = stream.flush();
    CHECK(gap(pieces.times, whole.times) == 0);
    CHECK(gap(pieces.frequencies, whole.frequencies) == 0);
    CHECK(stream.flush().times.empty());
}

TEST_CASE("bad rates, options and recordings are refused by the formant tracker") {
    const Samples x = noise(800, 8);
    FormantOptions five, no_step;
    five.count = 5;
    no_step.time_step = NAN;
    CHECK_REFUSED("sample_rate", FormantStream(3999));
    CHECK_REFUSED("count", formants(x, 8000, five));
    CHECK_REFUSED("time_step", formants(x, 8000, no_step));
    CHECK_REFUSED("too short", formants(Signal(x).slice(0, 200), 8000));
    CHECK_REFUSED("too short", formants({}, 8000));
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
