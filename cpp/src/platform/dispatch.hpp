#pragma once

#include "kernels/simd/table.hpp"

namespace voxspan {

kernels::InstructionSet chosen_instruction_set();

/// A subject's kernels, for the instruction set in use.
template <class Table>
const Table& dispatch() {
    static const Table table = [] {
        using kernels::InstructionSet;
        switch (chosen_instruction_set()) {
#ifdef VOXSPAN_HAS_AVX512
            case InstructionSet::avx512:
                return kernels::compiled<Table, InstructionSet::avx512>();
#endif
#ifdef VOXSPAN_HAS_AVX2
            case InstructionSet::avx2:
                return kernels::compiled<Table, InstructionSet::avx2>();
#endif
            default:
                return kernels::compiled<Table, InstructionSet::baseline>();
        }
    }();
    return table;
}

}  // namespace voxspan
