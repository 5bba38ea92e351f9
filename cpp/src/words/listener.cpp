#include "words/listener.hpp"

#include <algorithm>

#include "platform/parallel.hpp"

namespace voxspan {
namespace {

// In steps. A valley is the least cost for `settling` steps on each side, and the word's end may then move back by
// `slack`. With the network's look-ahead, a word is so judged 0.29 to 0.38 s after its end.
constexpr std::size_t settling = 3, slack = 1;
static_assert(2 * settling + StepStream::group < Scanner::memory);

/// A word that costs more than this, or this much more than the best, is not judged.
constexpr float highest_cost = 0.62f, contention = 0.12f;

std::vector<std::size_t> longest_takes(Span<const Word> words) {
    std::vector<std::size_t> lengths(words.size());
    for (std::size_t k = 0; k < words.size(); ++k) {
        for (const Example* example : words[k].takes) lengths[k] = std::max(lengths[k], example->pattern.size());
    }
    return lengths;
}

/// The steps that are searched for a word of this length.
constexpr std::size_t window_for(std::size_t length) { return 2 * length + 2 * settling + StepStream::group; }

/// For counter-examples, of which there is often but one of each: the confidence would favour a word with more takes.
float remoteness(const Candidate& candidate) {
    return candidate.evidence.nearest.distance + candidate.evidence.fit.distance / 4;
}

}  // namespace

Listener::Listener(Span<const Word> words, std::size_t sample_rate)
    : words_(words),
      lengths_(longest_takes(words)),
      steps_(window_for(*std::max_element(lengths_.begin(), lengths_.end()))),
      spectrum_stream_(sample_rate),
      step_stream_(sample_rate, most_samples(), settling + StepStream::group),
      past_(step_frames * (steps_.size() + Embedder::lookahead)),
      scanner_(words, StepStream::group) {
    judge_.reserve(steps_.size() + Embedder::lookahead, words);
    passage_.spectra.reshape(band_count, step_frames * (steps_.size() + Embedder::lookahead));
    passage_.steps.reserve(steps_.size());
    leads_.reserve(words.size());
    candidates_.reserve(words.size());
    for (std::size_t word = 0; word < words.size(); ++word) {
        if (!words[word].has_speech()) speechless_.push_back(word);
    }
}

void Listener::push(Signal block) {
    spectrum_stream_.push(block);
    step_stream_.push(block);
}

void Listener::flush() {
    spectrum_stream_.flush();
    step_stream_.flush();
}

bool Listener::advance() {
    const std::optional<Span<const Step>> fresh = step_stream_.next();
    if (!fresh) return false;
    for (const SpectrumStream::Frame& frame : spectrum_stream_.next()) past_.add(frame);
    for (std::size_t k = 0; k < fresh->size(); ++k) steps_[(scanner_.now() + k) % steps_.size()] = (*fresh)[k];
    scanner_.advance(*fresh);
    return true;
}

float Listener::least_cost(std::size_t step) const {
    float least = Warping::unreachable;
    for (std::size_t word = 0; word < words_.size(); ++word) least = std::min(least, scanner_.cost(word, step));
    return least;
}

bool Listener::is_valley(std::size_t step) const {
    const float cost = least_cost(step);
    if (cost > highest_cost) return false;
    for (std::size_t other = step - std::min(step, settling); other < scanner_.now(); ++other) {
        if (other < step ? least_cost(other) <= cost : least_cost(other) < cost) return false;
    }
    return true;
}

void Listener::choose_leads(std::size_t earliest_end) {
    for (std::size_t word = 0; word < words_.size(); ++word) {
        Lead lead{Warping::unreachable, word};
        for (std::size_t t = earliest_end; t < scanner_.now(); ++t)
            lead.cost = std::min(lead.cost, scanner_.cost(word, t));
        leads_.push_back(lead);
    }
    std::sort(leads_.begin(), leads_.end(),
              [](Lead a, Lead b) { return std::pair(a.cost, a.word) < std::pair(b.cost, b.word); });
    const float limit = std::min(highest_cost, leads_[0].cost + contention);
    while (leads_.size() > most_candidates || leads_.back().cost > limit) leads_.pop_back();
}

// After `flush` there are steps of silence, which have no frames.
bool Listener::fill_passage(std::size_t first) {
    const std::optional<Spectrum> noise = past_.window(step_frames * first, passage_.spectra);
    if (!noise) return false;
    passage_.noise = *noise;
    passage_.steps.clear();
    for (std::size_t t = first; t < std::min(scanner_.now(), pieces(now(), step_frames)); ++t) {
        passage_.steps.push_back(steps_[t % steps_.size()]);
    }
    return true;
}

Span<const Candidate> Listener::look(std::size_t unclaimed) {
    candidates_.clear();
    const std::size_t latest = scanner_.now();
    if (latest < settling + StepStream::group + slack || now() == 0) return {};
    const std::size_t ripe = latest - settling - StepStream::group;
    bool found = false;
    for (std::size_t k = 0; k < StepStream::group; ++k) found |= is_valley(ripe + k);
    leads_.clear();
    if (found) choose_leads(ripe - slack);
    // The scanner is deaf to what is not speech, so such a word is always judged.
    for (const std::size_t word : speechless_) {
        if (found || words_[word].label()) leads_.push_back({0.0f, word});
    }
    if (leads_.empty()) return {};

    std::size_t length = 0;
    for (const Lead& lead : leads_) length = std::max(length, lengths_[lead.word]);
    const std::size_t first = std::max(unclaimed / step_frames, latest - std::min(latest, window_for(length)));
    const std::size_t earliest_end = std::min(ripe - slack, (now() - 1) / step_frames);
    if (first > earliest_end || !fill_passage(first)) return {};
    for (const Lead& lead : leads_) {
        Candidate& candidate = candidates_.emplace_back(
            judge_.examine(passage_, words_[lead.word], Reach::ending_from(earliest_end - first), {}));
        candidate.first += step_frames * first;
        candidate.last += step_frames * first;
    }
    order_candidates();
    return Span<const Candidate>(candidates_).slice(0, most_candidates);
}

// By confidence; but a phrase comes before the word that it ends with, and a nearer counter-example before any word.
void Listener::order_candidates() {
    constexpr std::size_t syllable = 16;  // in frames
    std::sort(candidates_.begin(), candidates_.end(),
              [](const Candidate& a, const Candidate& b) { return a.log_odds > b.log_odds; });
    const auto promote = [&](const auto& outranks) {
        for (auto other = candidates_.begin() + 1; other != candidates_.end(); ++other) {
            if (outranks(*other, candidates_[0])) std::rotate(candidates_.begin(), other, other + 1);
        }
    };
    const auto ends_with = [](const Candidate& phrase, const Candidate& word) {
        return phrase.log_odds > 0 && phrase.first + syllable < word.first;
    };
    promote(ends_with);
    promote([&](const Candidate& other, const Candidate& best) {
        return !other.label() && !ends_with(best, other) && remoteness(other) < remoteness(best);
    });
}

void Listener::reset() {
    spectrum_stream_.reset();
    step_stream_.reset();
    past_.clear();
    scanner_.reset();
}

void Listener::visit(Archive& archive) {
    archive(spectrum_stream_, step_stream_, past_, scanner_);
    const std::size_t heard = now() / step_frames, latest = scanner_.now();
    archive.expect(now() % SpectrumStream::group == 0 && latest == heard - std::min(heard, Embedder::lookahead) &&
                   step_stream_.heard() == heard);
    for (std::size_t t = latest - std::min(latest, steps_.size()); t < latest; ++t) {
        Step& step = steps_[t % steps_.size()];
        for (float& entry : step.direction) archive(entry);
        archive(step.certainty, step.pitch, step.voicing, step.presence, step.loudness);
    }
}

}  // namespace voxspan
