#include "kernels/words/matching.hpp"

#include "kernels/words/alignment.hpp"
#include "kernels/words/cepstra.hpp"

namespace voxspan::kernels {

template <>
words::Matching compiled<words::Matching, this_instruction_set>() {
    using namespace words::VOXSPAN_ISA;
    return {embed, align};
}

}  // namespace voxspan::kernels
