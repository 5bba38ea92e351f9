#pragma once

#include "words/utterance.hpp"

namespace voxspan {

/// Where the word or phrase lies in an example, without the silence, rumble and stray clicks around it.
struct Endpoints {
    std::size_t first_frame, stop_frame;
    std::size_t first_step, stop_step;
};

Endpoints find_endpoints(const Utterance& example);

}  // namespace voxspan
