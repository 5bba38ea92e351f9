#pragma once

#include "words/utterance.hpp"

namespace voxspan {

/// The spectra of the word or phrase in an example, without the silence and stray clicks around it.
FrameTable cut_out_word(const Utterance& example);

}  // namespace voxspan
