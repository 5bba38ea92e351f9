#include <algorithm>
#include <cstdlib>
#include <string>

#include "platform/dispatch.hpp"
#include "platform/require.hpp"
#include "voxspan/execution.hpp"

namespace voxspan {

// Each set includes the ones before it, so a position in this list is a kernels::InstructionSet.
std::vector<std::string_view> instruction_sets() {
    std::vector<std::string_view> sets{"baseline"};
#ifdef VOXSPAN_HAS_AVX2
    __builtin_cpu_init();  // the caller may be a static constructor that runs before the runtime's own
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return sets;
    sets.push_back("avx2");
#endif
#ifdef VOXSPAN_HAS_AVX512
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
        sets.push_back("avx512");
    }
#endif
    return sets;
}

kernels::InstructionSet chosen_instruction_set() {
    static const auto chosen = [] {
        const auto sets = instruction_sets();
        const char* variable = std::getenv("VOXSPAN_SIMD");
        const std::string_view wanted = variable && *variable ? variable : sets.back();
        const auto found = std::find(sets.begin(), sets.end(), wanted);
        std::string choices;
        for (const auto set : sets) choices += join(choices.empty() ? "" : ", ", set);
        require(found != sets.end(), "VOXSPAN_SIMD is '", wanted,
                "', but this build and processor offer only: ", choices);
        return static_cast<kernels::InstructionSet>(found - sets.begin());
    }();
    return chosen;
}

std::string_view instruction_set() { return instruction_sets()[static_cast<std::size_t>(chosen_instruction_set())]; }

}  // namespace voxspan
