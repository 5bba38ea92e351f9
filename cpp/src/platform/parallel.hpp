#pragma once

#include <cstddef>
#include <functional>

#include "voxspan/execution.hpp"

namespace voxspan {

/// One piece of a parallel loop. A long piece hands `inner` to the loops inside it: they then stay on its thread, and
/// end early when the outer loop is cancelled.
using Task = std::function<void(std::size_t index, const Execution& inner)>;

/// How many threads parallel_for uses for `count` tasks; at least one.
std::size_t threads_for(std::size_t count, const Execution& execution);

/// Runs task(0) ... task(count - 1), with a checkpoint before each.
///
/// Of several failures the one with the lowest index is thrown, so the error does not depend on the thread count.
void parallel_for(std::size_t count, const Execution& execution, const Task& task);

/// A task that returns a follow-up.
using OrderedTask = std::function<std::function<void()>(std::size_t index, const Execution& inner)>;

/// As parallel_for, and runs the follow-ups one at a time in order of index. Each thread holds at most one.
void parallel_for_ordered(std::size_t count, const Execution& execution, const OrderedTask& task);

inline void checkpoint(const Execution& execution) {
    if (execution.checkpoint) execution.checkpoint();
}

/// How many pieces of `size` it takes to cover `count`.
constexpr std::size_t pieces(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

}  // namespace voxspan
