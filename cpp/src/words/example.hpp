#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "words/frame_table.hpp"
#include "words/pattern.hpp"
#include "words/vox_format.hpp"

namespace voxspan {

/// An enrolled recording, ready to be compared with. It never changes, so recognizers and spotters share it.
struct Example {
    Take take;
    FrameTable word;    ///< spectra, with the speech at level 1
    FrameTable sketch;  ///< the word at half the frame rate
    Pattern pattern;    ///< the word as the network hears it
    bool silent;
};

/// The examples that share a label. Counter-examples together count as one word.
struct Word {
    std::vector<const Example*> takes;

    const std::optional<Label>& label() const { return takes[0]->take.label; }
    bool has_speech() const {
        return std::any_of(takes.begin(), takes.end(), [](const Example* take) { return take->pattern.is_speech(); });
    }
};

/// In the order of their labels.
inline std::vector<Word> by_word(const std::vector<const Example*>& examples) {
    std::map<std::optional<Label>, Word> found;
    for (const Example* example : examples) found[example->take.label].takes.push_back(example);
    std::vector<Word> words;
    for (auto& [label, word] : found) words.push_back(std::move(word));
    return words;
}

}  // namespace voxspan
