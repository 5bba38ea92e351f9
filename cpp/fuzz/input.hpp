// Turns a fuzzer's bytes into sounds, settings and damaged files.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "platform/checksum.hpp"

/// Stops the fuzzer, which keeps the input.
#define EXPECT(...) ((__VA_ARGS__) ? void() : (std::fprintf(stderr, "Failed: %s\n", #__VA_ARGS__), std::abort()))

namespace voxspan::fuzzing {

class Input : public FuzzedDataProvider {
public:
    using FuzzedDataProvider::FuzzedDataProvider;

    std::size_t up_to(std::size_t most) { return ConsumeIntegralInRange<std::size_t>(0, most); }
    bool rarely() { return up_to(15) == 15; }

    /// Any bits at all.
    template <class Number>
    Number any() {
        Number value{};
        ConsumeData(&value, sizeof value);
        return value;
    }

    std::size_t rate() {
        if (rarely()) return PickValueInArray<std::size_t>({0, 7999, 192000, 192001, 768000, 768001, ~0ul});
        return rarely() ? 8000 + up_to(40000) : PickValueInArray({8000, 8000, 8000, 11025, 16000, 44100});
    }

    double setting(double low, double high) {
        if (!rarely()) return low + (high - low) * double(up_to(255)) / 255;
        return ConsumeBool() ? any<double>() : PickValueInArray<double>({NAN, INFINITY, -0.0, 5e-324, -1, 1e300});
    }

    /// Up to four parts, each of its own kind and level, and now and then one sample of any bits.
    std::vector<float> sound() {
        std::vector<float> x;
        for (std::size_t parts = 1 + up_to(3); parts > 0; --parts) {
            const std::size_t size = rarely() ? up_to(255) : 10 * up_to(255), kind = up_to(6), period = 2 + up_to(98);
            const float level = PickValueInArray({0.3f, 0.3f, 0.3f, 1e-4f, 0.f, 3e4f, 1e19f, FLT_MAX, 1e-22f, 1e-42f});
            std::minstd_rand random(period);
            for (std::size_t t = 0; t < size; ++t) x.push_back(level * float(wave(kind, t, period, random)));
        }
        if (!x.empty() && rarely()) x[up_to(x.size() - 1)] = ConsumeBool() ? NAN : any<float>();
        return x;
    }

    /// Overwrites or cuts bytes, mostly near the ends, and then mends the checksum in the last four.
    std::string damaged(std::string bytes, std::size_t edits) {
        for (bytes.resize(bytes.size() - 4); edits > 0 && !bytes.empty(); --edits) {
            std::size_t at = up_to(ConsumeBool() ? bytes.size() - 1 : std::min<std::size_t>(bytes.size() - 1, 127));
            if (ConsumeBool()) at = bytes.size() - 1 - at;
            const std::string patch = rarely() ? std::string(8, '\xff') : ConsumeBytesAsString(1 + up_to(7));
            bytes.replace(at, rarely() ? up_to(bytes.size()) : patch.size(), patch);
        }
        const std::uint32_t sum = checksum(bytes);
        return bytes.append(reinterpret_cast<const char*>(&sum), sizeof sum);
    }

private:
    static double wave(std::size_t kind, std::size_t t, std::size_t period, std::minstd_rand& random) {
        const double since = double(t % period);
        if (kind <= 1) return std::exp(-0.05 * since) * std::sin((0.3 + 0.9 * kind + 4e-4 * t) * since);  // a vowel
        if (kind == 2) return 2.0 * random() / random.max() - 1;
        if (kind == 3) return std::cos(2 * M_PI * since / period);
        return kind == 4 ? 1 : kind == 5 ? t == 0 : since < period / 2 ? 1 : -1;
    }
};

/// Of a C or C++ match.
template <class Match>
void check_match(const Match& match) {
    EXPECT(0 <= match.confidence && match.confidence <= 1);
    EXPECT(0 <= match.start && match.start <= match.end && std::isfinite(match.end));
}

}  // namespace voxspan::fuzzing
