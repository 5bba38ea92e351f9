#include "words/phrases.hpp"

#include <algorithm>

#include "words/search.hpp"

namespace voxspan {

std::map<Label, std::size_t> find_phrases(const std::vector<const Example*>& examples) {
    // In frames. A phrase that goes on for less than `least_rest` is over before the spotter has settled on the word.
    constexpr std::size_t least_rest = 15, latest_start = 15;
    constexpr float least_confidence = 0.5f;
    std::map<Label, std::size_t> longest;
    Search search;
    std::vector<const Example*> shorter;
    for (const Example* phrase : examples) {
        const std::size_t frames = phrase->word.frames();
        shorter.clear();
        for (const Example* word : examples) {
            const bool other_word = word->take.label && word->take.label != phrase->take.label;
            if (other_word && word->word.frames() + least_rest <= frames) shorter.push_back(word);
        }
        if (shorter.empty()) continue;
        search.spectra() = phrase->word;
        search.listen({}, 0);
        search.rank(shorter, {});
        search.examine(search.contenders());
        search.judge();
        for (const Candidate& found : search.candidates()) {
            if (found.confidence < least_confidence || found.fit.first > latest_start) continue;
            if (found.fit.last + least_rest > frames) continue;
            std::size_t& known = longest[*found.example->take.label];
            known = std::max(known, frames);
        }
    }
    return longest;
}

}  // namespace voxspan
