#pragma once

#include <cmath>
#include <memory>

#include "phonetics/analyser.hpp"

namespace voxspan::phonetics {

/// The paper's frames are as far apart as was asked for, to the nearest sample.
inline std::size_t paper_hop(const FormantOptions& options) {
    return std::size_t(std::lround(options.time_step.value_or(0.0075) * rate));
}

/// @param band  the highest frequency that the recording holds
std::unique_ptr<Analyser> paper_analyser(double band, const FormantOptions& options);

}  // namespace voxspan::phonetics
