#include "kernels/matching.hpp"

#include "kernels/alignment.hpp"
#include "kernels/embedding.hpp"

namespace voxspan::kernels {

template <>
Matching compiled<Matching, VOXSPAN_ISA::this_instruction_set>() {
    return {VOXSPAN_ISA::embed, VOXSPAN_ISA::align};
}

}  // namespace voxspan::kernels
