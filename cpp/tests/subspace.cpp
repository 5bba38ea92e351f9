#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("subspace");

TEST_CASE("the Toeplitz matrix is that of eq. 3") {
    CHECK(gap(toeplitz(Samples{1, 2, 3, 4}, 2), Matrix{{2, 1}, {3, 2}, {4, 3}}) == 0);
}

TEST_CASE("both solvers give orthonormal vectors with X'X v = sigma^2 v") {
    const Samples x = noise(40 + 10 * 9, 2);
    for (const Solver solver : {Solver::kernel, Solver::lapack}) {
        const SubspaceFrames frames = SubspaceStream({40, 9, 7, solver}).push(x);
        REQUIRE(frames.values.rows() == 11);
        for (size_t t = 0; t < 11; ++t) {
            const Matrix X = toeplitz(Signal(x).slice(9 * t, 40), 7), V(entries(frames.vectors).slice(49 * t, 49), 7);
            Matrix identity(7, 7), squares(7, 7);
            for (size_t k = 0; k < 7; ++k) {
                identity(k, k) = 1;
                squares(k, k) = std::pow(frames.values(t, k), 2);
                if (k > 0) CHECK(frames.values(t, k) <= frames.values(t, k - 1));
            }
            CHECK(gap(product(V, transpose(V)), identity) < 1e-12);
            CHECK(gap(product(V, product(transpose(X), X)), product(squares, V)) < 1e-10);
        }
    }
}

TEST_CASE("a stream gives the same frames in any chunks, restored after each, and pads the last") {
    const Samples x = noise(500, 3);
    SubspaceStream stream;
    const auto values_in_chunks_of = [&](size_t chunk) {
        Samples values;
        const auto keep = [&](const SubspaceFrames& frames) {
            for (const double value : entries(frames.values)) values.push_back(value);
        };
        for (size_t at = 0; at < x.size(); at += chunk) {
            keep(stream.push(Signal(x).slice(at, chunk)));
            stream = SubspaceStream::from_bytes(stream.to_bytes());
        }
        keep(stream.flush());
        return values;
    };
    const Samples whole = values_in_chunks_of(500);
    CHECK(whole.size() == 10 * 20);  // ceil((500 - 160) / 40) + 1 frames
    CHECK(gap(values_in_chunks_of(37), whole) == 0);
}

TEST_CASE("a steady tone is two trajectories that hold all its energy") {
    const Samples x = tone(200, 8000, 160 + 9 * 40);
    const TrajectoryOptions options{{160, 40, 12}, Degrees{25}, 0.999999};
    double energy = 0.0;
    for (size_t t = 0; t < 10; ++t) {
        const Matrix X = toeplitz(Signal(x).slice(40 * t, 160), 12);
        for (const double entry : entries(X)) energy += entry * entry;
    }
    const std::vector<Trajectory> found = trajectories(x, options);
    REQUIRE(found.size() == 2);
    CHECK(found[0].start == 0);
    CHECK(found[1].stop() == 10);
    CHECK(found[0].energy + found[1].energy == doctest::Approx(energy).epsilon(1e-10));
}

TEST_CASE("vectors are linked only within the angle, and the weakest trajectories are dropped") {
    const double c = std::cos(pi / 9), s = std::sin(pi / 9);  // 20 degrees
    const SubspaceFrames frames{{{3, 1}, {3, 1}}, {{1, 0}, {0, 1}, {c, s}, {s, -c}}};
    CHECK(link_trajectories(frames, Degrees{19}).size() == 4);
    const std::vector<Trajectory> linked = link_trajectories(frames, Degrees{21});
    REQUIRE(linked.size() == 2);
    CHECK(select_trajectories(linked, 0.91).size() == 2);
    const std::vector<Trajectory> kept = select_trajectories(linked, 0.89);
    REQUIRE(kept.size() == 1);
    CHECK(kept[0].energy == doctest::Approx(18));
    CHECK(gap(kept[0].vectors, Matrix{{3, 0}, {3 * c, 3 * s}}) < 1e-14);
}

TEST_CASE("the classifier puts a signal at no distance from itself, and tones with their neighbours") {
    const Samples low = tone(500, 8000, 480), high = tone(2000, 8000, 480), near_high = tone(1950, 8000, 480);
    const TrajectoryClassifier classifier(std::vector<Signal>{low, high}, std::vector<size_t>{0, 1});
    const std::vector<Signal> queries{low, near_high};
    const Matrix distances = classifier.distances(queries);
    CHECK(distances(0, 0) < 1e-5);
    CHECK(distances(0, 1) > 10);
    CHECK(classifier.predict(queries) == std::vector<size_t>{0, 1});
}

TEST_CASE("bad options, shapes and samples are refused by the subspace functions") {
    const Samples x = noise(400, 4);
    CHECK_REFUSED("dimension", toeplitz(Samples(3), 4));
    CHECK_REFUSED("dimension", toeplitz(x, 0));
    CHECK_REFUSED("hop_length", SubspaceStream({160, 0, 20}));
    CHECK_REFUSED("NaN", SubspaceStream().push(with_nan(x)));
    CHECK_REFUSED("too short", trajectories(Samples(159)));
    CHECK_REFUSED("max_angle", trajectories(x, {{}, Degrees{45}}));
    CHECK_REFUSED("energy", select_trajectories({}, NAN));
    CHECK_REFUSED("frames must hold", link_trajectories({Matrix(2, 3), Matrix(2, 3)}, Degrees{25}));
    CHECK_REFUSED("no gaps", TrajectoryClassifier(std::vector<Signal>{x}, std::vector<size_t>{1}));
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
