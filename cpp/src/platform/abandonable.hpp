// Lets a checkpoint end a call in the middle of a large factorisation, which has no checkpoints of its own.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "voxspan/execution.hpp"

namespace voxspan {

/// Runs `work` on a thread of its own, and waits with checkpoints. If one throws, the work goes on to its end unseen;
/// the process waits for that before it forks or exits.
void run_abandonably(std::function<void()> work, const Execution& execution);

/// Returns work(), whose time goes with the cube of `size`. It may outlive the call, so it must own all that it uses.
template <class Work>
auto abandonable(std::size_t size, const Execution& execution, Work work) {
    constexpr std::size_t quick = 192;  // up to here a factorisation takes a few hundredths of a second
    if (size <= quick || !execution.checkpoint) return work();
    const auto result = std::make_shared<std::optional<decltype(work())>>();
    run_abandonably([result, owned = std::move(work)] { result->emplace(owned()); }, execution);
    return std::move(**result);
}

}  // namespace voxspan
