#include "words/judge.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "platform/parallel.hpp"
#include "signal/sums.hpp"
#include "words/confidence.hpp"
#include "words/utterance.hpp"

namespace voxspan {
namespace {

constexpr std::size_t most_agreeing = 5;
/// Takes that are further apart than this are different things to say under one label, and are not averaged.
constexpr float same_words = 0.65f;
/// Frames on each side of a word in which its spectra may yet find their own ends.
constexpr std::size_t leeway = 6;
/// The frames beyond those that are its surroundings. A stream has heard as many by the time that a word is judged.
constexpr std::size_t side_frames = 20;

/// The amplitude of the speech in the syllable on each side of a word, as a share of that in the word.
float leftover(const Passage& passage, const Candidate& word, Span<const float> powers, float scale) {
    constexpr std::size_t syllable = 35;  // in frames
    const float background = 4 * (word.evidence.noise + faintest_detail);
    const auto amplitude = [&](std::size_t t) {
        return std::sqrt(std::clamp(scale * powers[t] - background, 0.0f, 1.0f));
    };
    float inside = 1.0f, beside = 0.0f;
    for (std::size_t t = word.first - std::min(word.first, syllable);
         t < std::min(word.last + 1 + syllable, powers.size()); ++t) {
        if (word.first <= t && t <= word.last) {
            inside += amplitude(t);
        } else {
            beside += amplitude(t) * square(passage.steps[t / step_frames].presence);
        }
    }
    return beside / inside;
}

bool is_sure(const Guess& guess, const Sensitivities& sensitivities) {
    const std::optional<Label>& label = guess.word->label();
    return label && guess.confidence > 1 - sensitivities.of(*label);
}

}  // namespace

double Candidate::confidence() const { return 1 / (1 + std::exp(-double(log_odds))); }

Candidate Judge::examine(const Passage& passage, const Word& word, Reach reach, const Execution& execution) {
    rank_takes(passage.steps, word, reach, execution);
    Candidate candidate{};
    Evidence& evidence = candidate.evidence;
    candidate.word = &word;
    evidence.takes = takes_.size();
    evidence.steps = takes_[0].example->pattern.size();
    warper_.align(passage.steps, takes_[0].example->pattern, reach);
    evidence.nearest = evidence.consensus = warper_.describe();

    find_consensus(evidence);
    if (evidence.agreeing > 1) {
        warper_.align(passage.steps, consensus_, reach);
        evidence.consensus = warper_.describe();
    }
    candidate.first = step_frames * evidence.consensus.first;
    candidate.last = std::min(step_frames * (evidence.consensus.last + 1), passage.spectra.frames()) - 1;
    evidence.is_speech = takes_[0].example->pattern.is_speech();
    if (!evidence.is_speech) {
        // The steps say nothing of where it lies, so it is all of a recording, or what has just been heard of a stream.
        const std::size_t frames = passage.spectra.frames(), length = takes_[0].example->word.frames();
        const std::size_t stop = reach.is_whole() ? frames : std::min(step_frames * (reach.earliest_end + 2), frames);
        candidate.first = reach.is_whole() ? 0 : stop - std::min(stop, length);
        candidate.last = stop - 1;
    }
    compare_spectra(passage, reach, candidate);
    candidate.log_odds = log_odds(evidence);
    return candidate;
}

// A take that was enrolled twice is no second opinion.
void Judge::rank_takes(Span<const Step> steps, const Word& word, Reach reach, const Execution& execution) {
    takes_.clear();
    for (const Example* example : word.takes) {
        checkpoint(execution);
        takes_.push_back({warper_.align(steps, example->pattern, reach), example});
    }
    std::sort(takes_.begin(), takes_.end(), [](Take a, Take b) { return a.cost < b.cost; });
    takes_.erase(std::unique(takes_.begin(), takes_.end(), [](Take a, Take b) { return a.cost == b.cost; }),
                 takes_.end());
}

// Each step of the nearest take is averaged with the step of each other take that it meets.
void Judge::find_consensus(Evidence& evidence) {
    const Pattern& nearest = takes_[0].example->pattern;
    mean_.assign(nearest.steps().begin(), nearest.steps().end());
    Evidence::Spread& spread = evidence.spread;
    std::size_t count = 1;
    for (const Take& take : Span<const Take>(takes_).slice(1, most_agreeing - 1)) {
        const Span<const Step> other = take.example->pattern.steps();
        if (warper_.align(other, nearest, Reach::whole()) > same_words) continue;
        const Likeness likeness = warper_.describe();
        takes_[count++] = take;
        const auto blend = [share = 1 / float(count)](float& mean, float value) { mean += share * (value - mean); };
        std::size_t done = mean_.size();
        for (const Warper::Cell& cell : warper_.path()) {
            if (std::exchange(done, cell.pattern) == cell.pattern) continue;
            Step& step = mean_[cell.pattern];
            const Step& met = other[cell.query];
            for (std::size_t k = 0; k < Step::dimensions; ++k) blend(step.direction[k], met.direction[k]);
            for (const auto field : {&Step::certainty, &Step::pitch, &Step::voicing, &Step::presence, &Step::loudness})
                blend(step.*field, met.*field);
        }
        spread.distance += likeness.distance;
        spread.worst_sound += likeness.worst_sound;
        spread.worst_word += likeness.worst_word;
        spread.onset += likeness.onset;
        spread.ending += likeness.ending;
        spread.melody += likeness.melody;
        spread.key += likeness.key;
    }
    evidence.agreeing = count;
    if (count == 1) return;
    for (float* sum : {&spread.distance, &spread.worst_sound, &spread.worst_word, &spread.onset, &spread.ending,
                       &spread.melody, &spread.key})
        *sum /= float(count - 1);
    for (Step& step : mean_) {
        const float length =
            std::sqrt(sum_of(Step::dimensions, [&](std::size_t k) { return square(step.direction[k]); }) + 1e-6f);
        for (float& entry : step.direction) entry /= length;
    }
    consensus_.assign(mean_);
}

// The level is the word's own, since the speech around it may be louder.
void Judge::compare_spectra(const Passage& passage, Reach reach, Candidate& candidate) {
    const std::size_t first = candidate.first - std::min(candidate.first, leeway);
    const std::size_t stop = std::min(candidate.last + 1 + leeway, passage.spectra.frames());
    FrameTable& spectra = matcher_.spectra;
    spectra.assign(passage.spectra, first, stop);
    frame_powers(passage.spectra, powers_);
    const Span<float> powers = powers_;
    Spectrum noise = passage.noise;
    const float scale =
        normalise_level(powers.slice(candidate.first, candidate.last + 1 - candidate.first), spectra, noise);
    matcher_.listen(noise);

    Evidence& evidence = candidate.evidence;
    evidence.noise = power_of(noise);
    const auto power_in = [&](Span<const float> part) {
        return sum_of(part.size(), [&](std::size_t t) { return std::max(scale * part[t] - evidence.noise, 0.0f); }) /
               side_frames;
    };
    evidence.before = power_in(powers.slice(0, first).slice(first - std::min(first, side_frames)));
    evidence.after = power_in(powers.slice(stop, side_frames));
    if (reach.is_whole()) evidence.leftover = leftover(passage, candidate, powers, scale);
    evidence.fit = matcher_.fit(takes_[0].example->word);
    if (!evidence.is_speech)
        std::tie(candidate.first, candidate.last) = std::pair(first + evidence.fit.first, first + evidence.fit.last);
    evidence.second_distance = evidence.fit.distance;
    if (evidence.agreeing == 1) return;
    const FrameTable& second = takes_[1].example->word;
    evidence.second_distance = matcher_.fit(second).distance;
    spectra = takes_[0].example->word;
    for (std::size_t b = 0; b < band_count; ++b) {
        for (float& power : spectra.row(b)) power += noise[b];
    }
    matcher_.listen(noise);
    evidence.spread.spectra = matcher_.fit(second).distance;
}

void Judge::reserve(std::size_t steps, Span<const Word> words) {
    std::size_t longest = 0, frames = 0;
    for (const Word& word : words) {
        takes_.reserve(word.takes.size());
        for (const Example* example : word.takes) {
            if (example->pattern.size() > longest) consensus_.assign(example->pattern.steps());
            longest = std::max(longest, example->pattern.size());
            frames = std::max(frames, example->word.frames());
        }
    }
    mean_.reserve(longest);
    warper_.reserve(std::max(steps, longest), longest);
    matcher_.reserve(std::max(step_frames * steps, frames), frames);
    powers_.reserve(step_frames * steps);
}

bool fires(const Candidate& candidate, const Sensitivities& sensitivities) {
    return is_sure({candidate.word, candidate.confidence()}, sensitivities);
}

Match to_match(Span<const Guess> guesses, const Sensitivities& sensitivities) {
    Match match;
    const Guess& best = guesses[0];
    if (is_sure(best, sensitivities)) match.label = best.word->label();
    // What is nearest to a counter-example is not a word, however like one it is.
    match.confidence = best.word->label() ? best.confidence : 0.0;
    double limit = match.confidence;
    for (const Guess& guess : guesses.slice(match.label ? 1 : 0)) {
        limit = std::min(limit, guess.confidence);
        if (guess.word->label()) match.runners_up.push_back({*guess.word->label(), limit});
    }
    return match;
}

}  // namespace voxspan
