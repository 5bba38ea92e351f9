#pragma once

#include <map>
#include <vector>

#include "voxspan/recognizer.hpp"
#include "words/example.hpp"

namespace voxspan {

/// For each word that a longer example of something else begins with: the frames of the longest such example.
std::map<Label, std::size_t> find_phrases(const std::vector<const Example*>& examples);

}  // namespace voxspan
