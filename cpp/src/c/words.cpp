#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "c/boundary.hpp"
#include "voxspan/resample.hpp"
#include "voxspan/spotter.hpp"
#include "words/front_end.hpp"

struct voxspan_recognizer {
    voxspan::Recognizer core;
};

struct voxspan_spotter {
    voxspan::Spotter core;
    std::array<double, 1024> piece;  // of the caller's chunk, so that a push need not allocate
};

namespace voxspan::c {
namespace {

Execution this_thread() { return {1, {}}; }

std::optional<Label> label_from(const voxspan_label* label) {
    if (!label) return {};
    return label->text ? Label(std::string(label->text)) : Label(label->integer);
}

voxspan_label view_of(const Label& label) {
    if (const auto* text = std::get_if<std::string>(&label)) return {text->c_str(), 0};
    return {nullptr, std::get<std::int64_t>(label)};
}

/// A recording at the recognizer's rate.
std::vector<double> recording_for(const Recognizer& recognizer, const float* samples, std::size_t count,
                                  std::size_t sample_rate) {
    check_word_duration(array_of(samples, count, "samples").size(), checked_word_rate(sample_rate), {"samples"});
    std::vector<double> x = widened(checked_samples(samples, count));
    if (sample_rate == recognizer.sample_rate()) return x;
    return resample(x, sample_rate, recognizer.sample_rate(), this_thread());
}

// Each result is the caller's view, with what it points to behind it.

struct OwnedMatch : voxspan_match {
    explicit OwnedMatch(Match found) : voxspan_match{}, source(std::move(found)) {
        if (source.label) label = &(word = view_of(*source.label));
        confidence = source.confidence;
        start = source.start;
        end = source.end;
        for (const Match::Alternative& other : source.runners_up) {
            others.push_back({view_of(other.label), other.confidence});
        }
        runners_up = entries_of(others);
        runner_up_count = others.size();
    }
    OwnedMatch(const OwnedMatch&) = delete;

    const Match source;
    voxspan_label word{};
    std::vector<voxspan_alternative> others;
};

struct OwnedMatches : voxspan_matches {
    explicit OwnedMatches(std::vector<Match> found) {
        for (Match& match : found) views.push_back(sources.emplace_back(std::move(match)));
        items = views.data();
        count = views.size();
    }

    std::deque<OwnedMatch> sources;
    std::vector<voxspan_match> views;
};

struct OwnedWords : voxspan_labels {
    explicit OwnedWords(const Recognizer& recognizer) {
        for (const std::optional<Label>& label : recognizer.labels()) {
            if (!label) continue;
            if (const auto [word, is_new] = sources.insert(*label); is_new) views.push_back(view_of(*word));
        }
        items = entries_of(views);
        count = views.size();
    }

    std::set<Label> sources;
    std::vector<voxspan_label> views;
};

// Most pushes settle no word. They all share this list, which is neither written nor freed.
constexpr voxspan_match no_match{};
constexpr voxspan_matches no_events{&no_match, 0};

voxspan_matches* list_of(std::vector<Match> events) {
    return events.empty() ? const_cast<voxspan_matches*>(&no_events) : new OwnedMatches(std::move(events));
}

}  // namespace
}  // namespace voxspan::c

using namespace voxspan::c;

void voxspan_match_free(voxspan_match* match) { delete static_cast<OwnedMatch*>(match); }

void voxspan_matches_free(voxspan_matches* matches) {
    if (matches != &no_events) delete static_cast<OwnedMatches*>(matches);
}

void voxspan_labels_free(voxspan_labels* labels) { delete static_cast<OwnedWords*>(labels); }

voxspan_status voxspan_recognizer_new(size_t sample_rate, voxspan_recognizer** recognizer, voxspan_error* error) {
    return produce(recognizer, "recognizer", error,
                   [&] { return new voxspan_recognizer{voxspan::Recognizer(sample_rate)}; });
}

voxspan_status voxspan_recognizer_load(const char* path, voxspan_recognizer** recognizer, voxspan_error* error) {
    return produce(recognizer, "recognizer", error, [&] {
        return new voxspan_recognizer{voxspan::Recognizer::load(not_null(path, "path"), this_thread())};
    });
}

voxspan_status voxspan_recognizer_from_bytes(const void* bytes, size_t size, voxspan_recognizer** recognizer,
                                             voxspan_error* error) {
    return produce(recognizer, "recognizer", error, [&] {
        const auto contents = array_of(static_cast<const char*>(bytes), size, "bytes");
        return new voxspan_recognizer{voxspan::Recognizer::from_bytes({contents.data(), size}, this_thread())};
    });
}

voxspan_status voxspan_recognizer_save(const voxspan_recognizer* recognizer, const char* path, voxspan_error* error) {
    return guarded(error, [&] { not_null(recognizer, "recognizer")->core.save(not_null(path, "path")); });
}

void voxspan_recognizer_free(voxspan_recognizer* recognizer) { delete recognizer; }

size_t voxspan_recognizer_sample_rate(const voxspan_recognizer* recognizer) {
    return recognizer ? recognizer->core.sample_rate() : 0;
}

voxspan_status voxspan_recognizer_words(const voxspan_recognizer* recognizer, voxspan_labels** words,
                                        voxspan_error* error) {
    return produce(words, "words", error, [&] { return new OwnedWords(not_null(recognizer, "recognizer")->core); });
}

voxspan_status voxspan_recognizer_add(voxspan_recognizer* recognizer, const float* samples, size_t count,
                                      size_t sample_rate, const voxspan_label* label, voxspan_error* error) {
    return guarded(error, [&] {
        voxspan::Recognizer& core = not_null(recognizer, "recognizer")->core;
        core.add(recording_for(core, samples, count, sample_rate), label_from(label), this_thread());
    });
}

voxspan_status voxspan_recognizer_remove(voxspan_recognizer* recognizer, const voxspan_label* label,
                                         voxspan_error* error) {
    return guarded(error, [&] { not_null(recognizer, "recognizer")->core.remove(label_from(label)); });
}

voxspan_status voxspan_recognizer_set_sensitivity(voxspan_recognizer* recognizer, double value,
                                                  const voxspan_label* label, voxspan_error* error) {
    return guarded(error, [&] { not_null(recognizer, "recognizer")->core.set_sensitivity(value, label_from(label)); });
}

voxspan_status voxspan_recognizer_recognize(const voxspan_recognizer* recognizer, const float* samples, size_t count,
                                            size_t sample_rate, voxspan_match** match, voxspan_error* error) {
    return produce(match, "match", error, [&] {
        const voxspan::Recognizer& core = not_null(recognizer, "recognizer")->core;
        return new OwnedMatch(core.recognize(recording_for(core, samples, count, sample_rate), this_thread()));
    });
}

voxspan_status voxspan_spotter_new(const voxspan_recognizer* recognizer, size_t sample_rate, voxspan_spotter** spotter,
                                   voxspan_error* error) {
    return produce(spotter, "spotter", error, [&] {
        const voxspan::Recognizer& words = not_null(recognizer, "recognizer")->core;
        return new voxspan_spotter{voxspan::Spotter(words, voxspan::checked_word_rate(sample_rate)), {}};
    });
}

void voxspan_spotter_free(voxspan_spotter* spotter) { delete spotter; }

voxspan_status voxspan_spotter_push(voxspan_spotter* spotter, const float* samples, size_t count,
                                    voxspan_matches** events, voxspan_error* error) {
    return produce(events, "events", error, [&] {
        auto& [core, piece] = *not_null(spotter, "spotter");
        const auto chunk = checked_samples(samples, count);
        std::vector<voxspan::Match> heard;
        for (size_t first = 0; first < count; first += piece.size()) {
            const auto part = chunk.slice(first, piece.size());
            std::copy(part.begin(), part.end(), piece.begin());
            for (voxspan::Match& event : core.push({piece.data(), part.size()})) heard.push_back(std::move(event));
        }
        return list_of(std::move(heard));
    });
}

voxspan_status voxspan_spotter_flush(voxspan_spotter* spotter, voxspan_matches** events, voxspan_error* error) {
    return produce(events, "events", error, [&] { return list_of(not_null(spotter, "spotter")->core.flush()); });
}

voxspan_status voxspan_spotter_reset(voxspan_spotter* spotter, voxspan_error* error) {
    return guarded(error, [&] { not_null(spotter, "spotter")->core.reset(); });
}
