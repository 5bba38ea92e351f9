#include "words/phrases.hpp"

#include <algorithm>

#include "words/passage.hpp"
#include "words/warper.hpp"

namespace voxspan {
namespace {

bool begins_with(const Pattern& phrase, const Pattern& word, Warper& warper) {
    // In steps. A phrase that goes on for less than `least_rest` is over before the spotter has settled on the word.
    constexpr std::size_t least_rest = 3, latest_start = 3;
    constexpr float highest_cost = 0.3f;
    if (!word.is_speech() || word.size() + least_rest > phrase.size()) return false;
    if (warper.align(phrase.steps(), word, Reach::ending_from(0)) > highest_cost) return false;
    const Likeness found = warper.describe();
    return found.first <= latest_start && found.last + least_rest < phrase.size();
}

}  // namespace

std::map<Label, std::size_t> find_phrases(Span<const Word> words) {
    std::map<Label, std::size_t> longest;
    Warper warper;
    for (const Word& word : words) {
        if (!word.label()) continue;
        for (const Word& other : words) {
            if (&other == &word) continue;
            for (const Example* phrase : other.takes) {
                const auto begins_it = [&](const Example* take) {
                    return begins_with(phrase->pattern, take->pattern, warper);
                };
                if (std::none_of(word.takes.begin(), word.takes.end(), begins_it)) continue;
                std::size_t& known = longest[*word.label()];
                known = std::max(known, step_frames * phrase->pattern.size());
            }
        }
    }
    return longest;
}

}  // namespace voxspan
