#include "words/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "platform/parallel.hpp"
#include "signal/sums.hpp"

namespace voxspan {
namespace {

/// tools/training/ranking.py fits these.
constexpr struct {
    float settling_lead;
    Ranking::Terms second, third;
} ranking_weights =
#include "words/fitted/ranking.inc"
    ;

constexpr std::size_t most_contenders = 3;
/// How far behind the leader a contender may be, in log probability.
constexpr float furthest_behind = 3.0f;

float weighted(const Ranking::Terms& terms, const Ranking::Terms& factors) {
    return std::inner_product(terms.begin(), terms.end(), factors.begin(), 0.0f);
}

bool scores_more(const Ranking::Entry& a, const Ranking::Entry& b) { return a.score > b.score; }

}  // namespace

Ranking::Ranking(const Passage& passage, Span<const Word> words, const Execution& execution) : passage_(passage) {
    matcher_.spectra.halve(passage.spectra);
    matcher_.listen(passage.noise);
    for (const Word& word : words) {
        for (const Example* example : word.takes) {
            checkpoint(execution);
            const float cost = matcher_.cost(example->sketch);
            entries_.push_back({&word, example, cost, 0.0f, -cost});
        }
    }
    std::stable_sort(entries_.begin(), entries_.end(), scores_more);
    scale_ = std::abs(entries_[0].sketch_cost) + 1;
    noisy_ = std::min((std::log10(power_of(passage.noise) + 1e-3f) + 3) / 3.3f, 1.0f);
    const Entry& leader = entries_[0];
    const auto rival =
        std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.word != leader.word; });
    if (rival != entries_.end()) lead_ = (rival->sketch_cost - leader.sketch_cost) / (matcher_.mass() + 1);
    if (lead_ > ranking_weights.settling_lead) settled_ = leader.word;
}

void Ranking::compare_steps(const Execution& execution) {
    for (Entry& entry : entries_) {
        checkpoint(execution);
        entry.step_cost = warper_.align(passage_.steps, entry.example->pattern, Reach::whole());
        entry.score = weighted(second_terms(entry), ranking_weights.second);
    }
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.word == b.word ? a.score > b.score : a.word < b.word; });
    entries_.erase(
        std::unique(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) { return a.word == b.word; }),
        entries_.end());
    std::stable_sort(entries_.begin(), entries_.end(), scores_more);
}

void Ranking::compare_closely() {
    if (settled_) {
        std::stable_partition(entries_.begin(), entries_.end(),
                              [&](const Entry& entry) { return entry.word == settled_; });
        return;
    }
    std::size_t count = 1;
    while (count < std::min(entries_.size(), most_contenders) &&
           entries_[count].score > entries_[0].score - furthest_behind)
        ++count;
    if (count == 1) return;
    for (std::size_t k = 0; k < count; ++k)
        entries_[k].score = weighted(third_terms(entries_[k]), ranking_weights.third);
    std::stable_sort(entries_.begin(), entries_.begin() + count, scores_more);
}

// In noise the spectra count for more, and the network for less.
Ranking::Terms Ranking::second_terms(const Entry& entry) const {
    const float sketch = entry.sketch_cost / std::sqrt(scale_);
    const float steps = entry.step_cost, quiet = square(1 - noisy_), buried = square(noisy_) * noisy_,
                between = 1 - quiet - buried;
    return {quiet * sketch, between * sketch, buried * sketch, quiet * steps, between * steps, buried * steps};
}

Ranking::Terms Ranking::third_terms(const Entry& entry) {
    if (!std::exchange(in_detail_, true)) {
        matcher_.spectra = passage_.spectra;
        matcher_.listen(passage_.noise);
    }
    const Fit fit = matcher_.fit(entry.example->word);
    warper_.align(passage_.steps, entry.example->pattern, Reach::whole());
    const Likeness likeness = warper_.describe();
    const float spectra = fit.cost / std::sqrt(scale_);
    const float more[] = {spectra,
                          noisy_ * spectra,
                          noisy_ * fit.distance,
                          fit.worst_distance,
                          square(1 - noisy_) * likeness.distance,
                          (1 - square(noisy_)) * likeness.melody};
    Terms terms = second_terms(entry);
    std::copy_backward(std::begin(more), std::end(more), terms.end());
    return terms;
}

}  // namespace voxspan
