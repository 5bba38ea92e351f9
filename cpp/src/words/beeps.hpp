#pragma once

#include <optional>

#include "words/conditioning.hpp"

namespace voxspan {

/// The signal with its pure, steady tones cut out, or nothing if it has none or little else.
std::optional<ConditionedSignal> without_beeps(const ConditionedSignal& signal);

}  // namespace voxspan
