#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "voxspan/export.h"

namespace voxspan {

/// How a long call runs. Results do not depend on it.
struct Execution {
    /// The most threads to use, the caller's included; 0 means one for each core that the process may use.
    /// They are joined before the call returns.
    std::size_t threads = 0;
    /// Called on the calling thread between pieces of work. What it throws ends the call and reaches the caller.
    std::function<void()> checkpoint;
};

/// The number of cores that this process may run on.
VOXSPAN_API std::size_t usable_cores();

/// The instruction sets that both this build and this processor have, narrowest first: of "baseline" (SSE2 or NEON),
/// "avx2" and "avx512".
VOXSPAN_API std::vector<std::string_view> instruction_sets();

/// The instruction set in use: the widest, or the one that the environment variable VOXSPAN_SIMD names at first use.
/// @throws std::invalid_argument if VOXSPAN_SIMD names one that is not in instruction_sets()
VOXSPAN_API std::string_view instruction_set();

}  // namespace voxspan
