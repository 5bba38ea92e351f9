#include "words/search.hpp"

#include <algorithm>
#include <cmath>

#include "platform/parallel.hpp"

namespace voxspan {
namespace {

constexpr std::size_t most_contenders = 3;
/// How far behind the leader a contender may be, as a share of the leader's cost.
constexpr float contention = 0.25f;

bool cheaper(const Candidate& a, const Candidate& b) { return a.fit.cost < b.fit.cost; }

}  // namespace

void Search::listen(const Spectrum& noise, std::optional<std::size_t> earliest_end) {
    noise_ = noise;
    earliest_end_ = earliest_end;
    rough_.spectra.halve(fine_.spectra);
    rough_.listen(noise, earliest_end ? std::optional(*earliest_end / 2) : std::nullopt);
}

void Search::rank(Span<const Example* const> examples, const Execution& execution, Span<float> costs) {
    candidates_.clear();
    for (std::size_t k = 0; k < examples.size(); ++k) {
        const Example* example = examples[k];
        checkpoint(execution);
        Candidate next{example, {}, 0.0f};
        next.fit.cost = rough_.cost(example->sketch);
        if (!costs.empty()) costs[k] = next.fit.cost;
        const auto same_word = [&](const Candidate& other) { return other.example->take.label == example->take.label; };
        const auto known = std::find_if(candidates_.begin(), candidates_.end(), same_word);
        if (known != candidates_.end()) {
            if (known->fit.cost == next.fit.cost) continue;  // a take that was enrolled twice is no second opinion
            Candidate other = *known;
            candidates_.erase(known);
            if (!cheaper(next, other)) std::swap(next, other);
            if (!next.second || other.fit.cost < next.second_cost) {
                next.second = other.example;
                next.second_cost = other.fit.cost;
            }
        }
        candidates_.insert(std::upper_bound(candidates_.begin(), candidates_.end(), next, cheaper), next);
        if (candidates_.size() > most_candidates) candidates_.pop_back();
    }
}

std::size_t Search::contenders() const {
    const float limit = candidates_[0].fit.cost + contention * std::abs(candidates_[0].fit.cost);
    std::size_t count = 1;
    while (count < std::min(candidates_.size(), most_contenders) && candidates_[count].fit.cost <= limit) ++count;
    return count;
}

void Search::examine(std::size_t count) {
    candidates_.resize(std::min(count, candidates_.size()));
    fine_.listen(noise_, earliest_end_);
    for (Candidate& candidate : candidates_) candidate.fit = fine_.fit(candidate.example->word);
    std::sort(candidates_.begin(), candidates_.end(), cheaper);
}

void Search::judge() {
    for (Candidate& candidate : candidates_) {
        candidate.confidence =
            confidence(candidate.fit, candidate.second ? std::optional(second_opinion(candidate)) : std::nullopt);
    }
}

SecondOpinion Search::second_opinion(const Candidate& candidate) {
    between_.spectra = candidate.example->word;
    for (std::size_t b = 0; b < band_count; ++b) {
        for (float& power : between_.spectra.row(b)) power += noise_[b];
    }
    between_.listen(noise_, {});
    return {fine_.fit(candidate.second->word).distance, between_.fit(candidate.second->word).distance};
}

void Search::reserve(std::size_t query_frames, std::size_t example_frames) {
    rough_.reserve(query_frames, example_frames);
    fine_.reserve(query_frames, example_frames);
    between_.reserve(example_frames, example_frames);
    candidates_.reserve(most_candidates + 1);
}

bool fires(const Candidate& candidate, const Sensitivities& sensitivities) {
    const std::optional<Label>& label = candidate.example->take.label;
    return label && candidate.confidence > 1 - sensitivities.of(*label);
}

Match to_match(const std::vector<Candidate>& candidates, const Sensitivities& sensitivities) {
    Match match;
    const Candidate& best = candidates[0];
    if (fires(best, sensitivities)) match.label = best.example->take.label;
    // What is nearest to a counter-example is not a word, however like one it is.
    match.confidence = best.example->take.label ? best.confidence : 0.0;
    double limit = match.confidence;
    for (const Candidate& candidate : Span<const Candidate>(candidates).slice(match.label ? 1 : 0)) {
        limit = std::min<double>(limit, candidate.confidence);
        if (candidate.example->take.label) match.runners_up.push_back({*candidate.example->take.label, limit});
    }
    return match;
}

}  // namespace voxspan
