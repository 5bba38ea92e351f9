#include "voxspan/spotter.hpp"

#include <algorithm>

#include "platform/archive.hpp"
#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "words/front_end.hpp"
#include "words/listener.hpp"
#include "words/phrases.hpp"

namespace voxspan {
namespace {

constexpr std::string_view spotter_layout = "Spotter 3";

/// In frames: the longest that the listener takes over a word.
constexpr std::size_t longest_delay = 40;

bool speech_follows(const Candidate& word) { return word.evidence.after > 0.02f + word.evidence.noise / 2; }

}  // namespace

/// A word that was heard, as numbers that can wait in the state.
struct Heard {
    std::size_t first = 0, last = 0;  ///< its frames in the stream
    std::size_t deadline = 0;         ///< the frame by which a phrase that begins with it would have been heard
    std::size_t count = 0;            ///< of the candidates
    std::array<std::size_t, most_candidates> words{};
    std::array<double, most_candidates> confidences{};

    void visit(Archive& archive) { archive(first, last, deadline, count, words, confidences); }
};

class Spotter::State {
public:
    State(const Recognizer& recognizer, std::size_t sample_rate)
        : recognizer_(recognizer),
          sample_rate_(sample_rate),
          words_(recognizer.words(true)),
          phrases_(find_phrases(words_)),
          listener_(words_, sample_rate) {}

    std::vector<Match> push(Signal chunk, const Execution& execution) {
        check_samples(chunk, {"chunk"});
        std::vector<Match> events;
        for (std::size_t first = 0; first < chunk.size(); first += listener_.most_samples()) {
            checkpoint(execution);
            listener_.push(chunk.slice(first, listener_.most_samples()));
            hear(events);
        }
        return events;
    }

    std::vector<Match> flush() {
        std::vector<Match> events;
        listener_.flush();
        hear(events);
        report_waiting(events);
        reset();
        return events;
    }

    void reset() {
        listener_.reset();
        unclaimed_ = 0;
        waiting_.reset();
    }

    auto settings() const { return std::tuple(recognizer_.to_bytes(), sample_rate_); }

    void visit(Archive& archive) {
        archive(listener_, unclaimed_, waiting_);
        archive.expect(unclaimed_ <= listener_.now());
        if (!waiting_) return;
        const auto& places = waiting_->words;
        archive.expect(waiting_->last < listener_.now() && waiting_->count >= 1 && waiting_->count <= places.size() &&
                       *std::max_element(places.begin(), places.end()) < words_.size());
    }

private:
    void hear(std::vector<Match>& events) {
        while (listener_.advance()) {
            if (const auto candidates = listener_.look(unclaimed_); !candidates.empty()) consider(candidates, events);
            if (waiting_ && listener_.now() >= waiting_->deadline) report_waiting(events);
        }
    }

    /// Reports the best candidate if it is sure enough, unless it has to wait for the rest of a phrase.
    void consider(Span<const Candidate> candidates, std::vector<Match>& events) {
        const Candidate& best = candidates[0];
        if (best.label() ? !fires(best, recognizer_.sensitivities()) : best.log_odds < 0) return;
        if (waiting_ && 2 * best.first < waiting_->first + waiting_->last) {
            // It covers the waiting word, so it is either that word again or the phrase.
            if (best.label() == words_[waiting_->words[0]].label()) return;
            waiting_.reset();
        }
        report_waiting(events);
        if (!best.label()) {
            unclaimed_ = best.last + 1;
            return;
        }
        waiting_ = Heard{best.first, best.last};
        for (const Candidate& candidate : candidates) {
            waiting_->words[waiting_->count] = candidate.word - words_.data();
            waiting_->confidences[waiting_->count++] = candidate.confidence();
        }
        const auto phrase = phrases_.find(*best.label());
        if (phrase == phrases_.end() || !speech_follows(best)) return report_waiting(events);
        waiting_->deadline = best.first + 3 * phrase->second / 2 + longest_delay;
    }

    void report_waiting(std::vector<Match>& events) {
        if (!waiting_) return;
        Guess guesses[most_candidates];
        for (std::size_t k = 0; k < waiting_->count; ++k)
            guesses[k] = {&words_[waiting_->words[k]], waiting_->confidences[k]};
        events.push_back(to_match({guesses, waiting_->count}, recognizer_.sensitivities()));
        events.back().start = frame_start(waiting_->first);
        events.back().end = frame_end(waiting_->last);
        unclaimed_ = waiting_->last + 1;
        waiting_.reset();
    }

    Recognizer recognizer_;  // keeps the examples alive
    std::size_t sample_rate_;
    std::vector<Word> words_;
    std::map<Label, std::size_t> phrases_;
    Listener listener_;
    std::size_t unclaimed_ = 0;     // the first frame after the last event
    std::optional<Heard> waiting_;  // a word that may yet prove to be the start of a phrase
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
