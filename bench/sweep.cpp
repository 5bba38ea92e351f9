// The audio calls of sweep.py from C++, on raw 16 kHz doubles. docs/performance.md says how to build and run it.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <functional>
#include <string>
#include <voxspan/voxspan.hpp>

namespace {

namespace vs = voxspan;
constexpr std::size_t rate = 16000;

/// The least processor seconds of up to seven turns. Slow work gets fewer.
double least(const std::function<void()>& work) {
    double best = 1e9, total = 0.0;
    for (int turn = 0; turn < 7 && total < 1.0; ++turn) {
        const std::clock_t start = std::clock();
        work();
        const double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
        best = std::min(best, seconds);
        total += seconds;
    }
    return best;
}

}  // namespace

int main(int count, char** arguments) {
    std::vector<double> x(10 * rate), hour(3600 * rate);
    if (count != 2 || !std::ifstream(arguments[1], std::ios::binary)
                           .read(reinterpret_cast<char*>(x.data()), std::streamsize(x.size() * sizeof(double)))) {
        std::fputs("usage: sweep SPEECH, where SPEECH holds 10 s of raw doubles at 16 kHz\n", stderr);
        return 2;
    }
    for (std::size_t t = 0; t < hour.size(); ++t) hour[t] = x[t % x.size()];

    const vs::Execution one{1, {}};
    vs::Recognizer words(rate);
    for (std::int64_t k = 0; k < 20; ++k) words.add(vs::Signal(hour).slice(8000 + 7001 * k, 8000), k);
    const auto trajectories = [&](vs::Signal s, std::size_t r) {
        vs::TrajectoryOptions options;
        options.subspace.hop_length = r / 100;
        vs::trajectories(s, options, one);
    };
    const vs::StateSpaceModel model = vs::identify({{vs::Signal(x).slice(8000, 8000)}}, {8}).model;
    const std::pair<const char*, std::function<void(vs::Signal, std::size_t)>> calls[] = {
        {"formants", [&](vs::Signal s, std::size_t r) { vs::formants(s, r, {}, one); }},
        {"features", [&](vs::Signal s, std::size_t r) { vs::features(s, r); }},
        {"denoise", [&](vs::Signal s, std::size_t r) { vs::denoise(s, r, {}, one); }},
        {"Spotter", [&](vs::Signal s, std::size_t r) { vs::Spotter(words, r).push(s); }},
        {"resample to 10 kHz", [&](vs::Signal s, std::size_t r) { vs::resample(s, r, 10000); }},
        {"trajectories", trajectories},
        {"log_likelihood", [&](vs::Signal s, std::size_t) { vs::log_likelihood(model, s); }},
    };

    for (const auto& [name, call] : calls) {
        double first = 0.0;
        const auto row = [&, name = name, call = call](const std::string& input, vs::Signal s, std::size_t r) {
            const double cost = least([&] { call(s, r); }) * double(r) / double(s.size());
            if (first == 0.0) first = cost;
            std::printf("| C++ %s, a second | %s | %.4g ms | %.2f |\n", name, input.c_str(), 1e3 * cost, cost / first);
        };
        row("10 s, 16 kHz", x, rate);
        row("0.2 s", vs::Signal(x).slice(8000, 3200), rate);
        row("3600 s", hour, rate);
        for (const std::size_t r : {8000, 44100, 48000}) row(std::to_string(r) + " Hz", vs::resample(x, rate, r), r);
    }
}
