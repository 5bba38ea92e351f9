#include "signal/checks.hpp"

#include <algorithm>
#include <cmath>

#include "signal/sums.hpp"

namespace voxspan {

void check_samples(Signal x, Name name, std::size_t position, std::size_t channels) {
    constexpr double largest = 1e100;
    // The sum is vector work, and settles it for all ordinary audio.
    if (sum_of(x.size(), [&](std::size_t i) { return std::abs(x[i]); }) <= largest) return;
    const double* bad = std::find_if(x.begin(), x.end(), [](double sample) { return !(std::abs(sample) <= largest); });
    if (bad == x.end()) return;
    const std::size_t index = bad - x.begin();
    const std::string at =
        join(position + index / channels, channels > 1 ? join(" of channel ", index % channels) : "");
    require(!std::isnan(*bad), name, " has a NaN at sample ", at);
    require(!std::isinf(*bad), name, " has an infinite value at sample ", at);
    require(false, name, " has the value ", *bad, " at sample ", at, "; the limit is ", largest);
}

void check_signal(Signal x, Name name, std::size_t min_length) {
    require(!x.empty(), name, " is empty");
    require(x.size() >= min_length, name, " is too short: it has ", x.size(), " samples and needs at least ",
            min_length);
    check_samples(x, name);
}

}  // namespace voxspan
