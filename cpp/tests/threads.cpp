// The paths that start threads, and the objects that threads may share. The thread sanitizer runs this suite.

#include <future>
#include <thread>

#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("threads");

const Execution one{1, {}}, three{3, {}};

/// What `work` returns on each of three threads that run at once.
template <class Work>
auto at_once(const Work& work) {
    auto first = std::async(std::launch::async, work), second = std::async(std::launch::async, work);
    const auto own = work();
    return std::vector{own, first.get(), second.get()};
}

// First, so that the threads also race to choose the kernels.
TEST_CASE("threads may call the free functions at once") {
    const Samples y = noise(800, 12);
    const auto work = [&] {
        return smooth(oscillator(), y).log_likelihood + identify({{y}}, {2, 6}).singular_values[0] +
               modes(oscillator(), 1)[0].frequency + features(y, 16000).cepstra(1, 1) + trajectories(y)[0].energy +
               formants(word("eye", 0.1), 8000).frequencies(size_t(100 * pause) + 4, 0);
    };
    for (const double answer : at_once(work)) CHECK(answer == work());
}

TEST_CASE("threads may share a recognizer, and each have a spotter or a copy of it") {
    const Samples x = word("you", 0.45);
    const Recognizer& shared = vocabulary();
    const auto work = [&] {
        Recognizer own = shared;
        own.remove("eye");
        return shared.recognize(x).confidence + Spotter(own).push(joined({x, noise(800, 1, 1e-4)})).at(0).confidence;
    };
    for (const double answer : at_once(work)) CHECK(answer == work());
}

TEST_CASE("thread counts change nothing in the denoiser") {
    const Samples x = noise(24000, 5);
    CHECK(gap(denoise(x, 8000, {}, three), denoise(x, 8000, {}, one)) == 0);
}

TEST_CASE("thread counts change nothing in a vocabulary") {
    const Samples eye = word("eye"), you = word("you"), wee = word("wee");
    const std::vector<Signal> signals{eye, you, wee};
    const std::vector<Label> labels{"eye", "you", 7};
    Recognizer recognizer(8000);
    recognizer.fit(signals, labels, three);
    CHECK(recognizer.to_bytes() == vocabulary().to_bytes());
    CHECK(Recognizer::from_bytes(recognizer.to_bytes(), three).predict(signals, three) == labels);
    CHECK(recognizer.advice(three).size() == vocabulary().advice(one).size());
}

TEST_CASE("thread counts change nothing in trajectories and their classifier") {
    const Samples x = noise(12000, 13), other = tone(700, 8000, 12000);
    const TrajectoryOptions options{{16, 8, 4}};
    const std::vector<Trajectory> serial = trajectories(x, options, one), parallel = trajectories(x, options, three);
    REQUIRE(serial.size() == parallel.size());
    CHECK(gap(serial.back().vectors, parallel.back().vectors) == 0);
    for (const Solver solver : {Solver::kernel, Solver::lapack}) {
        SubspaceStream first({16, 8, 4, solver}), second = first;
        CHECK(gap(first.push(x, one).values, second.push(x, three).values) == 0);
    }
    const std::vector<Signal> signals{x, other};
    const TrajectoryClassifier classifier(signals, std::vector<size_t>{0, 1}, options, three);
    for (const Matrix& distances : at_once([&] { return classifier.distances(signals, three); })) {
        CHECK(gap(distances, classifier.distances(signals, one)) == 0);
    }
}

TEST_CASE("thread counts change nothing in fitted models") {
    const Matrix y = sample(oscillator(), 70 * 40, 6).outputs;
    const FrameOptions each{2, 3, {}, {}};
    CHECK(gap(fit_frames(entries(y), 40, each, one).models.A, fit_frames(entries(y), 40, each, three).models.A) == 0);

    const Matrix long_y = sample(oscillator(), 40000, 7).outputs;
    Trials trials;
    for (size_t k = 0; k < 4; ++k) trials.series.push_back(entries(long_y).slice(10000 * k, 10000 - k));
    FitOptions options;
    options.order = 2;
    options.iterations = 2;
    CHECK(gap(fit_model(trials, options, one).model.A, fit_model(trials, options, three).model.A) == 0);
}

TEST_CASE("thread counts change nothing in formants that span two blocks") {
    const Samples x = joined({Samples(7 * 16000 + 6000), word("eye", 0.6, 16000)});
    FormantOptions options;
    options.iterations = 2;
    const FormantTrack serial = formants(x, 16000, options, one);
    CHECK(serial.voiced.at(800) == 1);
    CHECK(gap(serial.frequencies, formants(x, 16000, options, three).frequencies) == 0);
}

TEST_CASE("a checkpoint runs on the calling thread, and what it throws reaches the caller") {
    struct Stop {};
    const std::thread::id caller = std::this_thread::get_id();
    const auto stop = [&] {
        if (std::this_thread::get_id() != caller) throw std::logic_error("on another thread");
        throw Stop{};
    };
    CHECK_THROWS_AS(trajectories(noise(40000, 14), {}, {3, stop}), Stop);
}

TEST_CASE("of several failures on other threads, the first is reported") {
    const Samples good = word("eye"), bad = with_nan(good);
    CHECK_REFUSED("signals[1]", vocabulary().predict(std::vector<Signal>{good, bad, bad, bad}, three));
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
