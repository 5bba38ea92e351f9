#pragma once

#include <map>

#include "voxspan/recognizer.hpp"
#include "words/example.hpp"

namespace voxspan {

/// For each word that a longer example of something else begins with: the frames of the longest such example.
std::map<Label, std::size_t> find_phrases(Span<const Word> words);

}  // namespace voxspan
