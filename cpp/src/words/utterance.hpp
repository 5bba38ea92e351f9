// What is kept of a recording for comparing it with others.
#pragma once

#include "voxspan/execution.hpp"
#include "words/bands.hpp"
#include "words/conditioning.hpp"
#include "words/frame_table.hpp"

namespace voxspan {

/// The frames of a recording that lie in or near some sound. All powers are shares of the speech's own level.
struct Utterance {
    double start;                     ///< of frame 0 in the recording, in seconds
    std::vector<std::size_t> frames;  ///< the number of each frame that is kept
    FrameTable spectra;               ///< (bands, frames); never empty
    Spectrum noise;                   ///< the steady background
    bool silent;                      ///< the recording holds nothing but digital silence or a faint, even hiss
};

Utterance analyse(const ConditionedSignal& signal, const Execution& execution);

/// Whether nothing rises out of the recording, as a word does even when it is trimmed or noisy.
bool is_steady(const Utterance& utterance);

}  // namespace voxspan
