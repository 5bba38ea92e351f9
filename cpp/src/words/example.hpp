#pragma once

#include <memory>
#include <vector>

#include "words/frame_table.hpp"
#include "words/vox_format.hpp"

namespace voxspan {

/// An enrolled recording, ready to be compared with. It never changes, so recognizers and spotters share it.
struct Example {
    Take take;
    FrameTable word;    ///< spectra, with the speech at level 1
    FrameTable sketch;  ///< the word at half the frame rate
    bool silent;
};

}  // namespace voxspan
