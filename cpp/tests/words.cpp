#include <algorithm>
#include <filesystem>

#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("words");

std::vector<Match> spot(Spotter& spotter, Signal x, size_t chunk) {
    std::vector<Match> events;
    for (size_t at = 0; at < x.size(); at += chunk) {
        for (const Match& event : spotter.push(x.slice(at, chunk))) events.push_back(event);
    }
    for (const Match& event : spotter.flush()) events.push_back(event);
    return events;
}

TEST_CASE("words are recognised at another speed, where they were said") {
    const Samples slow = word("you", 0.5), fast = word("wee", 0.32);
    CHECK(vocabulary().predict(std::vector<Signal>{slow, fast}) == std::vector<Label>{"you", 7});
    const Match match = vocabulary().recognize(slow);
    CHECK(match.label == Label("you"));
    CHECK(std::abs(match.start - pause) < 0.06);
    CHECK(std::abs(match.end - (pause + 0.5)) < 0.06);
    CHECK(match.runners_up.size() == 2);
}

TEST_CASE("noise, a counter-example and a word with no sensitivity are unknown") {
    Recognizer recognizer = vocabulary();
    CHECK(!recognizer.recognize(noise(8000, 9)).label);
    recognizer.set_sensitivity(0.0, "you");
    CHECK(recognizer.sensitivities().of("you") == 0.0);
    CHECK(!recognizer.recognize(word("you")).label);
    recognizer.set_sensitivity(1.0);
    recognizer.set_sensitivity(1.0, "you");
    recognizer.add(word("air"), std::nullopt);
    CHECK(!recognizer.recognize(word("air", 0.45)).label);
    recognizer.remove(std::nullopt);
    CHECK(recognizer.recognize(word("air", 0.45)).label.has_value());
    CHECK(vocabulary().sensitivities().by_word.empty());
}

// A known fault: from one example of each, the glide of "wee" would be taken for that of "eye".
TEST_CASE("three different glides need no advice" * doctest::should_fail()) { CHECK(vocabulary().advice().empty()); }

TEST_CASE("advice names a word that was enrolled under two labels") {
    Recognizer recognizer = vocabulary();
    recognizer.add(word("eye", 0.42), "aye");
    const std::vector<Advice> advice = recognizer.advice();
    CHECK(std::any_of(advice.begin(), advice.end(), [](const Advice& note) {
        return note.kind == Advice::Kind::alike && note.label == Label("aye") && note.other == Label("eye");
    }));
}

TEST_CASE("a saved vocabulary answers exactly as before, and a damaged one is refused") {
    vocabulary().save("words.vox");
    const Recognizer loaded = Recognizer::load("words.vox");
    std::filesystem::remove("words.vox");
    CHECK(loaded.sample_rate() == 8000);
    CHECK(loaded.labels() == std::vector<std::optional<Label>>{"eye", "you", 7});
    const Samples x = word("eye", 0.47);
    CHECK(loaded.recognize(x).confidence == vocabulary().recognize(x).confidence);

    std::string bytes = loaded.to_bytes();
    for (size_t size = 0; size < 40; ++size) CHECK_REFUSED("damaged", Recognizer::from_bytes(bytes.substr(0, size)));
    bytes[bytes.size() / 2] ^= 1;
    CHECK_REFUSED("checksum", Recognizer::from_bytes(bytes));
    CHECK_THROWS_AS(Recognizer::load("words.vox"), std::filesystem::filesystem_error);
}

TEST_CASE("a spotter reports each enrolled word once, in any chunks") {
    const Samples x = joined({word("you", 0.45), word("air"), word("wee", 0.36)});
    Spotter spotter(vocabulary());
    const std::vector<Match> events = spot(spotter, x, x.size());
    REQUIRE(events.size() == 2);
    CHECK(events[0].label == Label("you"));
    CHECK(events[1].label == Label(7));
    CHECK(std::abs(events[1].start - (5 * pause + 0.85)) < 0.06);

    spotter.push(noise(777, 10));
    spotter.reset();
    CHECK_REFUSED("NaN", spotter.push(with_nan(x)));
    const std::vector<Match> again = spot(spotter, x, 101);
    REQUIRE(again.size() == 2);
    CHECK(again[1].confidence == events[1].confidence);
    CHECK(again[1].end == events[1].end);
}

TEST_CASE("a spotter outlives its recognizer, and listens at another rate") {
    Spotter spotter(Recognizer::from_bytes(vocabulary().to_bytes()), 22050);
    const std::vector<Match> events = spot(spotter, resample(word("eye", 0.44), 8000, 22050), 512);
    REQUIRE(events.size() == 1);
    CHECK(events[0].label == Label("eye"));
}

TEST_CASE("a spotter that is restored in the middle of a word still reports it") {
    const Samples x = joined({word("you", 0.45), noise(800, 1, 1e-4)});  // 0.4 s after the word
    Spotter spotter(vocabulary());
    spotter.push(Signal(x).slice(0, 4001));
    Spotter restored = Spotter::from_bytes(spotter.to_bytes());
    CHECK(restored.push(Signal(x).slice(4001)).at(0).confidence == Spotter(vocabulary()).push(x).at(0).confidence);
    CHECK_THROWS_AS(Spotter::from_bytes(SubspaceStream().to_bytes()), std::invalid_argument);
}

TEST_CASE("a resampled vocabulary knows its words at the new rate") {
    CHECK(vocabulary().resampled(11025).recognize(resample(word("wee", 0.44), 8000, 11025)).label == Label(7));
}

TEST_CASE("features peak in the band of a tone, and rise by the logarithm of its power") {
    Samples x = tone(1000, 16000, 1600);
    const Samples hiss = noise(1600, 11, 0.01);
    for (size_t t = 0; t < x.size(); ++t) x[t] += hiss[t];
    const Features quiet = features(x, 16000);
    for (double& value : x) value *= 10;
    const Features loud = features(x, 16000);
    const auto spectrum = quiet.spectra.row(4);
    const size_t peak = std::max_element(spectrum.begin(), spectrum.end()) - spectrum.begin();
    CHECK(std::abs(quiet.frequencies[peak] - 1000) < 100);
    CHECK(std::abs(loud.spectra(4, peak) - spectrum[peak] - std::log(100.0)) < 1e-3);
}

TEST_CASE("labels must be UTF-8, so that Python can read them") {
    Recognizer recognizer(8000);
    const Samples x = word("eye");
    recognizer.add(x, "é\xe0\xa0\x80右\xf0\x90\x80\x80\xf4\x8f\xbf\xbf");
    for (const char* bad :
         {"caf\xe9", "\x80", "\xc0\xaf", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe5\x8f"}) {
        CHECK_REFUSED("UTF-8", recognizer.add(x, bad));
    }
    CHECK(recognizer.labels().size() == 1);
}

TEST_CASE("bad examples and requests are refused, and change nothing") {
    Recognizer recognizer = vocabulary();
    const Samples good = word("air"), silence(4000);
    CHECK_REFUSED("signals[1] is silent", recognizer.fit(std::vector<Signal>{good, silence}, std::vector<Label>{1, 2}));
    CHECK_REFUSED("labels", recognizer.fit(std::vector<Signal>{good}, {}));
    CHECK_REFUSED("NaN", recognizer.add(with_nan(good), "air"));
    CHECK_REFUSED("not in the vocabulary", recognizer.remove("7"));
    CHECK_REFUSED("sensitivity", recognizer.set_sensitivity(NAN));
    CHECK_REFUSED("too short", recognizer.recognize(Samples(10)));
    CHECK(recognizer.to_bytes() == vocabulary().to_bytes());
    CHECK_REFUSED("sample_rate", Recognizer(100));
    CHECK_REFUSED("not fitted", Spotter(Recognizer(8000)));
    CHECK_REFUSED("empty", features({}, 8000));
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
