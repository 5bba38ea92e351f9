// How the core reaches vector code.
//
// Each subject has a header with a table of function pointers, which any code may include, and a source file that is
// compiled once per instruction set and fills the table. The tables are in kernels::SUBJECT, and their code is in
// kernels::SUBJECT::INSTRUCTION_SET. The code of simd/, linalg/ and signal/, which any subject may use, is in
// kernels::INSTRUCTION_SET. Any subject may also use the table of network/.
//
// Kernels use no inline function or template from outside those namespaces: the linker keeps one copy of each, and an
// AVX copy would crash older processors. `make packaging` checks the objects.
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

/// Called now and then during long work. It may throw.
struct Poll {
    void (*call)(const void* context);
    const void* context;
};

}  // namespace voxspan::kernels
