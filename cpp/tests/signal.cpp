#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("signal");

TEST_CASE("a tone in the passband is the same tone at the new rate, with no delay") {
    for (const auto& rates : {std::pair<size_t, size_t>{44100, 16000}, {8000, 11025}, {16000, 16000}}) {
        const Samples y = resample(tone(1234, rates.first, rates.first / 5), rates.first, rates.second);
        const Samples expected = tone(1234, rates.second, rates.second / 5);
        REQUIRE(y.size() == expected.size());
        CHECK(gap(Signal(y).slice(400, 1000), Signal(expected).slice(400, 1000)) < 1e-4);
    }
}

TEST_CASE("a tone above the new Nyquist frequency is removed") {
    const Samples y = resample(tone(4200, 16000, 4000), 16000, 8000);
    CHECK(gap(Signal(y).slice(400, 1000), Samples(1000)) < 2e-5);
}

TEST_CASE("a resampler gives the same samples in any chunks, and again after a flush") {
    const Samples x = noise(3000, 1);
    Resampler resampler(22050, 8000);
    for (const size_t chunk : {1, 377}) {
        Samples y;
        for (size_t at = 0; at < x.size(); at += chunk) {
            resampler.push(Signal(x).slice(at, chunk), y);
            if (at == 377) CHECK_REFUSED("NaN", resampler.push(with_nan(x), y));
        }
        resampler.flush(y);
        CHECK(gap(y, resample(x, 22050, 8000)) == 0);
    }
}

TEST_CASE("neither threads nor the tiling of outputs changes a bit") {
    const Samples x = noise(70000, 2);
    for (const size_t from : {48000, 44100, 44101, 8000}) {
        const Samples expected = resample(x, from, 16000);
        for (const size_t chunk : {4, 70000}) {
            Resampler resampler(from, 16000);
            Samples y;
            for (size_t at = 0; at < x.size(); at += chunk) resampler.push(Signal(x).slice(at, chunk), y, 3);
            resampler.flush(y);
            CHECK(gap(y, expected) == 0);
        }
    }
}

Samples interleaved(const Samples& left, const Samples& right) {
    Samples frames;
    for (size_t t = 0; t < left.size(); ++t) frames.insert(frames.end(), {left[t], right[t]});
    return frames;
}

Samples downmixed(Downmixer& mixer, const Samples& frames, size_t chunk) {
    Samples y;
    for (size_t at = 0; at < frames.size(); at += 2 * chunk) mixer.push(Signal(frames).slice(at, 2 * chunk), y);
    mixer.flush(y);
    return y;
}

TEST_CASE("spaced microphones are mixed to one of them, and unrelated channels to their average, in any chunks") {
    const Samples x = noise(30000, 3), other = noise(30000, 4);
    Samples late = joined({Samples(5), x}), average = x;
    for (size_t t = 0; t < x.size(); ++t) average[t] = (x[t] + other[t]) / 2;
    Downmixer mixer(16000);
    for (const size_t chunk : {1, 777, 30000}) {
        CHECK(gap(downmixed(mixer, interleaved(x, late), chunk), x) == 0);
        CHECK(gap(downmixed(mixer, interleaved(x, other), chunk), average) == 0);
    }
}

TEST_CASE("a live downmixer holds nothing back, and soon follows one microphone") {
    const Samples x = noise(16000, 5), frames = interleaved(x, joined({Samples(5), x}));
    Downmixer mixer(16000, {2, true});
    Samples y;
    mixer.push(frames, y);
    REQUIRE(y.size() == x.size());
    CHECK(gap(Signal(y).slice(4000), Signal(x).slice(4000)) == 0);
    CHECK_REFUSED("whole frames", mixer.push(Samples(3), y));
    CHECK_REFUSED("NaN", mixer.push(with_nan(frames), y));
    CHECK_REFUSED("channels must be", Downmixer(16000, {0}));
}

TEST_CASE("bad rates, filters and samples are refused") {
    CHECK_REFUSED("rate", Resampler(0, 8000));
    CHECK_REFUSED("stopband", Resampler(16000, 8000, {0.9, 0.8, 100}));
    CHECK_REFUSED("NaN at sample 5", resample(with_nan(Samples(10)), 16000, 8000));
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
