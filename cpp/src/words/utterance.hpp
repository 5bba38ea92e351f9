// What is kept of a recording for comparing it with others.
#pragma once

#include "voxspan/execution.hpp"
#include "words/conditioning.hpp"
#include "words/passage.hpp"

namespace voxspan {

/// The frames of a recording that lie in or near some sound. All powers are shares of the speech's own level.
struct Utterance : Passage {
    ConditionedSignal signal;
    std::vector<std::size_t> frames;  ///< the number in the signal of each frame that is kept
    bool silent;                      ///< the recording holds nothing but digital silence or a faint, even hiss
};

/// It leaves the steps empty, since they cost more than all the rest and are not always needed.
Utterance analyse(ConditionedSignal signal, const Execution& execution);

/// Scales spectra and their noise so that the speech in some of their frames is at level 1.
/// @param powers  of those frames; they are reordered
/// @return the factor
float normalise_level(Span<float> powers, FrameTable& spectra, Spectrum& noise);

/// Whether nothing rises out of the recording, as a word does even when it is trimmed or noisy.
bool is_steady(const Utterance& utterance);

}  // namespace voxspan
