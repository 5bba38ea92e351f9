#include "voxspan/spotter.hpp"

#include <algorithm>

#include "platform/archive.hpp"
#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "words/front_end.hpp"
#include "words/recent_past.hpp"
#include "words/search.hpp"

namespace voxspan {
namespace {

constexpr std::string_view spotter_layout = "Spotter 1";

// In frames. After each group of frames the latest window is searched for a word that ended no more than `latest` ago.
// It is reported once `settling` frames have passed without its going on. The gap between the two is wider than a
// group, so that every word gets its turn.
constexpr std::size_t latest = 26;
constexpr std::size_t settling = 17;

/// The level is that of the last word or so, however long a phrase is enrolled: earlier speech may have been louder.
constexpr std::size_t level_frames = 80;
/// An alignment that costs more than this has explained nothing, and is not looked at closely.
constexpr float highest_cost = -1.0f;

std::size_t longest_word(const std::vector<const Example*>& examples) {
    std::size_t longest = 0;
    for (const Example* example : examples) longest = std::max(longest, example->word.frames());
    return longest;
}

}  // namespace

class Spotter::State {
public:
    State(const Recognizer& recognizer, std::size_t sample_rate)
        : recognizer_(recognizer),
          sample_rate_(sample_rate),
          examples_(recognizer.examples(true)),
          word_frames_(longest_word(examples_)),
          window_frames_(3 * word_frames_ / 2 + 2 * latest),
          stream_(sample_rate),
          past_(window_frames_) {
        search_.reserve(window_frames_, word_frames_);
    }

    std::vector<Match> push(Signal chunk, const Execution& execution) {
        check_samples(chunk, {"chunk"});
        std::vector<Match> events;
        for (std::size_t first = 0; first < chunk.size(); first += stream_.most_samples()) {
            checkpoint(execution);
            stream_.push(chunk.slice(first, stream_.most_samples()));
            hear_frames(events);
        }
        return events;
    }

    std::vector<Match> flush() {
        std::vector<Match> events;
        stream_.flush();
        hear_frames(events);
        look(0, events);
        reset();
        return events;
    }

    void reset() {
        stream_.reset();
        past_.clear();
        unclaimed_ = 0;
    }

    auto settings() const { return std::tuple(recognizer_.to_bytes(), sample_rate_); }

    void visit(Archive& archive) {
        archive(stream_, past_, unclaimed_);
        archive.expect(unclaimed_ <= past_.now());
    }

private:
    void hear_frames(std::vector<Match>& events) {
        for (auto frames = stream_.next(); !frames.empty(); frames = stream_.next()) {
            for (const SpectrumStream::Frame& frame : frames) past_.add(frame);
            look(settling, events);
        }
    }

    /// Reports the word that has just ended, if there is one and it ended at least `wait` frames ago.
    void look(std::size_t wait, std::vector<Match>& events) {
        const std::size_t now = past_.now();
        const std::size_t first = std::max(unclaimed_, now - std::min(now, window_frames_));
        if (now - first <= wait) return;
        const std::optional<Spectrum> noise =
            past_.window(first, std::min(word_frames_, level_frames) + latest / 2, search_.spectra());
        if (!noise) return;

        search_.listen(*noise, now - first - std::min(now - first, latest));
        search_.rank(examples_, {});
        if (search_.candidates()[0].fit.cost > highest_cost) return;
        search_.examine(search_.contenders());

        const Candidate& best = search_.candidates()[0];
        const std::size_t last = first + best.fit.last;
        if (last + wait >= now) return;
        search_.judge();
        const bool is_counterexample = !best.example->take.label && best.confidence > 0.5f;
        if (!is_counterexample && !fires(best, recognizer_.sensitivities())) return;
        unclaimed_ = last + 1;
        if (is_counterexample) return;
        events.push_back(to_match(search_.candidates(), recognizer_.sensitivities()));
        events.back().start = frame_start(first + best.fit.first);
        events.back().end = frame_end(last);
    }

    Recognizer recognizer_;  // keeps the examples alive
    std::size_t sample_rate_;
    std::vector<const Example*> examples_;
    std::size_t word_frames_, window_frames_;
    SpectrumStream stream_;
    RecentPast past_;
    Search search_;
    std::size_t unclaimed_ = 0;  // the first frame after the last event
};

Spotter::Spotter(const Recognizer& recognizer, std::size_t sample_rate)
    : state_(std::make_unique<State>(recognizer,
                                     checked_word_rate(sample_rate ? sample_rate : recognizer.sample_rate()))) {}
Spotter::Spotter(Spotter&&) noexcept = default;
Spotter& Spotter::operator=(Spotter&&) noexcept = default;
Spotter::~Spotter() = default;

std::vector<Match> Spotter::push(Signal chunk, const Execution& execution) { return state_->push(chunk, execution); }
std::vector<Match> Spotter::flush() { return state_->flush(); }
void Spotter::reset() { state_->reset(); }

std::string Spotter::to_bytes() const { return Archive::write(spotter_layout, state_->settings(), *state_); }

Spotter Spotter::from_bytes(std::string_view bytes) {
    Archive archive(spotter_layout, bytes);
    std::string vocabulary;
    std::size_t sample_rate = 0;
    archive(vocabulary, sample_rate);
    Spotter spotter(Recognizer::from_bytes(vocabulary), sample_rate);
    archive.finish(*spotter.state_);
    return spotter;
}

}  // namespace voxspan
