#include "voxspan/spotter.hpp"

#include <algorithm>

#include "platform/archive.hpp"
#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "words/front_end.hpp"
#include "words/phrases.hpp"
#include "words/recent_past.hpp"
#include "words/search.hpp"

namespace voxspan {
namespace {

constexpr std::string_view spotter_layout = "Spotter 2";

// In frames. After each group of frames the latest window is searched for a word that ended no more than `latest` ago.
// It is reported once `settling` frames have passed without its going on. The gap between the two is wider than a
// group, so that every word gets its turn.
constexpr std::size_t latest = 26;
constexpr std::size_t settling = 17;

/// The level is that of the last word or so, however long a phrase is enrolled: earlier speech may have been louder.
constexpr std::size_t level_frames = 80;
/// An alignment that costs more than this has explained nothing, and is not looked at closely.
constexpr float highest_cost = -1.0f;
/// A phrase replaces the word that it begins with if its worst stretch fits nearly as well as the word's did.
/// Otherwise that word alone would carry it, whatever followed.
constexpr float phrase_tolerance = 1.4f;

std::size_t longest_word(const std::vector<const Example*>& examples) {
    std::size_t longest = 0;
    for (const Example* example : examples) longest = std::max(longest, example->word.frames());
    return longest;
}

}  // namespace

/// A word that was heard, as numbers that can wait in the state.
struct Heard {
    std::size_t first = 0, last = 0;  ///< its frames in the stream
    std::size_t deadline = 0;         ///< the frame by which a phrase that begins with it would have been heard
    float worst_distance = 0.0f;
    std::size_t count = 0;  ///< of the candidates
    std::array<std::size_t, Search::most_candidates> examples{};
    std::array<float, Search::most_candidates> confidences{};

    void visit(Archive& archive) { archive(first, last, deadline, worst_distance, count, examples, confidences); }
};

class Spotter::State {
public:
    State(const Recognizer& recognizer, std::size_t sample_rate)
        : recognizer_(recognizer),
          sample_rate_(sample_rate),
          examples_(recognizer.examples(true)),
          phrases_(find_phrases(examples_)),
          word_frames_(longest_word(examples_)),
          window_frames_(3 * word_frames_ / 2 + 2 * latest),
          stream_(sample_rate),
          past_(window_frames_) {
        search_.reserve(window_frames_, word_frames_);
        candidates_.reserve(Search::most_candidates);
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
        report_waiting(events);
        reset();
        return events;
    }

    void reset() {
        stream_.reset();
        past_.clear();
        unclaimed_ = 0;
        waiting_.reset();
    }

    auto settings() const { return std::tuple(recognizer_.to_bytes(), sample_rate_); }

    void visit(Archive& archive) {
        archive(stream_, past_, unclaimed_, waiting_);
        archive.expect(unclaimed_ <= past_.now());
        if (!waiting_) return;
        const auto& places = waiting_->examples;
        archive.expect(waiting_->last < past_.now() && waiting_->count >= 1 && waiting_->count <= places.size() &&
                       *std::max_element(places.begin(), places.end()) < examples_.size());
    }

private:
    void hear_frames(std::vector<Match>& events) {
        for (auto frames = stream_.next(); !frames.empty(); frames = stream_.next()) {
            for (const SpectrumStream::Frame& frame : frames) past_.add(frame);
            look(settling, events);
            if (waiting_ && past_.now() >= waiting_->deadline) report_waiting(events);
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
        const std::size_t start = first + best.fit.first;
        if (waiting_ && 2 * start < waiting_->first + waiting_->last) {
            // It covers the waiting word, so it is either that word again or the phrase.
            if (best.example->take.label == examples_[waiting_->examples[0]]->take.label) return;
            if (best.fit.worst_distance > phrase_tolerance * waiting_->worst_distance) return;
            waiting_.reset();
        }
        report_waiting(events);
        if (is_counterexample) {
            unclaimed_ = last + 1;
            return;
        }
        waiting_ = heard(start, last);
        const auto phrase = phrases_.find(*best.example->take.label);
        if (phrase == phrases_.end() || !speech_follows(best.fit.last, *noise)) return report_waiting(events);
        waiting_->deadline = start + 3 * phrase->second / 2 + latest;
    }

    /// Whether the window holds speech after this frame of it.
    bool speech_follows(std::size_t last, const Spectrum& noise) {
        constexpr std::size_t fading = 5;  // frames of the word's own end
        constexpr float least_share = 0.03f;
        const FrameTable& spectra = search_.spectra();
        for (std::size_t t = last + fading; t < spectra.frames(); ++t) {
            Spectrum frame;
            for (std::size_t b = 0; b < band_count; ++b) frame[b] = spectra.row(b)[t];
            if (power_of(frame) > least_share + 2 * power_of(noise)) return true;
        }
        return false;
    }

    Heard heard(std::size_t first, std::size_t last) const {
        Heard word{first, last, 0, search_.candidates()[0].fit.worst_distance};
        for (const Candidate& candidate : search_.candidates()) {
            word.examples[word.count] =
                std::find(examples_.begin(), examples_.end(), candidate.example) - examples_.begin();
            word.confidences[word.count++] = candidate.confidence;
        }
        return word;
    }

    void report_waiting(std::vector<Match>& events) {
        if (!waiting_) return;
        candidates_.clear();
        for (std::size_t k = 0; k < waiting_->count; ++k) {
            candidates_.push_back({examples_[waiting_->examples[k]], {}, waiting_->confidences[k]});
        }
        events.push_back(to_match(candidates_, recognizer_.sensitivities()));
        events.back().start = frame_start(waiting_->first);
        events.back().end = frame_end(waiting_->last);
        unclaimed_ = waiting_->last + 1;
        waiting_.reset();
    }

    Recognizer recognizer_;  // keeps the examples alive
    std::size_t sample_rate_;
    std::vector<const Example*> examples_;
    std::map<Label, std::size_t> phrases_;
    std::size_t word_frames_, window_frames_;
    SpectrumStream stream_;
    RecentPast past_;
    Search search_;
    std::size_t unclaimed_ = 0;     // the first frame after the last event
    std::optional<Heard> waiting_;  // a word that may yet prove to be the start of a phrase
    std::vector<Candidate> candidates_;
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
