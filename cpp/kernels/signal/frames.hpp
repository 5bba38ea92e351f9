#pragma once

#include <cstddef>

namespace voxspan::kernels {

/// Overlapping frames of a signal. Samples past its end count as zeros.
template <class T>
struct Frames {
    const T* samples;  ///< from the start of the first frame
    std::size_t size;  ///< of `samples`
    std::size_t count;
    std::size_t length;
    std::size_t hop;
};

}  // namespace voxspan::kernels
