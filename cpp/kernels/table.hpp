// How the core reaches vector code.
//
// Each subject has a header with a table of function pointers, which any code may include, and a source file that is
// compiled once per instruction set and fills the table. Everything else in this folder lives in a namespace named
// after the instruction set, and uses no inline function or template from outside it: the linker keeps one copy of
// each of those, and an AVX copy would crash older processors. `make packaging` checks the objects.
#pragma once

#include <cstddef>

namespace voxspan::kernels {

enum class InstructionSet { baseline, avx2, avx512 };

/// A subject's table for one instruction set. The subject's source file specialises it.
template <class Table, InstructionSet>
Table compiled();

/// The lanes of the widest instruction set, for sizing blocks and padding.
template <class T>
constexpr std::size_t max_lanes = 64 / sizeof(T);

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
