#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("denoising");

double squared_distance(const Samples& a, const Samples& b) {
    double total = 0;
    for (size_t t = 0; t < a.size(); ++t) total += (a[t] - b[t]) * (a[t] - b[t]);
    return total;
}

Samples under_hiss(Samples x) {
    const Samples hiss = noise(x.size(), 3, 0.5 * std::sqrt(squared_distance(x, Samples(x.size())) / x.size()));
    for (size_t t = 0; t < x.size(); ++t) x[t] += hiss[t];
    return x;
}

TEST_CASE("a word in noise comes closer to the clean word") {
    // The second rate's frames have the factors 2, 3, 4 and 5, and two bands that overlap.
    for (const size_t rate : {8000, 15000}) {
        const Samples clean = word("eye", 0.3, rate), noisy = under_hiss(clean), y = denoise(noisy, rate);
        REQUIRE(y.size() == clean.size());
        CHECK(squared_distance(y, clean) < 0.3 * squared_distance(noisy, clean));
    }
}

TEST_CASE("no strength returns the input, and silence stays silence") {
    const Samples x = noise(1001, 4), silence(1001);
    DenoiseOptions none;
    none.strength = 0;
    CHECK(gap(denoise(x, 8000, none), x) == 0);
    CHECK(gap(denoise(silence, 8000), silence) == 0);
    CHECK(denoise({}, 8000).empty());
}

TEST_CASE("a denoiser gives the samples of one call, though it refuses chunks and is restored on the way") {
    const Samples x = noise(4002, 6), sample = noise(1000, 7);
    const DenoiseOptions options{0.7, 2, sample};
    Denoiser denoiser(8000, options);
    Samples y;
    for (size_t at = 0; at < x.size(); at += 750) {
        CHECK(at - y.size() <= 2 * denoiser.latency());
        denoiser.push(Signal(x).slice(at, 750), y);
        CHECK_REFUSED("NaN at sample 0 of channel 1", denoiser.push(Samples{0, NAN}, y));
        if (at == 3 * 750) denoiser = Denoiser::from_bytes(denoiser.to_bytes());
    }
    denoiser.flush(y);
    CHECK(gap(y, denoise(x, 8000, options)) == 0);
}

TEST_CASE("bad rates, options and signals are refused by the denoiser") {
    const Samples x = noise(99, 8);
    CHECK_REFUSED("sample_rate", Denoiser(7999));
    CHECK_REFUSED("strength", denoise(x, 8000, {NAN, 1, {}}));
    CHECK_REFUSED("channels", denoise(x, 8000, {1, 0, {}}));
    CHECK_REFUSED("each of 2 channels", denoise(x, 8000, {1, 2, {}}));
    CHECK_REFUSED("noise must last", denoise(x, 8000, {1, 1, x}));
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
