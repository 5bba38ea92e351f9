#include "denoising/layout.hpp"

#include <cmath>

#include "platform/parallel.hpp"
#include "signal/windows.hpp"

namespace voxspan::denoising {
namespace {

constexpr std::size_t hops_a_second = 125;

bool suits_the_transform(std::size_t length) {
    for (const std::size_t factor : {2, 3, 5}) {
        while (length % factor == 0) length /= factor;
    }
    return length == 1;
}

std::size_t nearest_hop(std::size_t sample_rate) {
    const std::size_t wanted = (sample_rate + hops_a_second / 2) / hops_a_second;
    for (std::size_t distance = 0;; ++distance) {
        if (suits_the_transform(wanted - distance)) return wanted - distance;
        if (suits_the_transform(wanted + distance)) return wanted + distance;
    }
}

}  // namespace

Layout::Layout(std::size_t sample_rate)
    : hop_(nearest_hop(sample_rate)), window_(length()), roots_(unit_roots<float>(length())) {
    for (std::size_t i = 0; i < length(); ++i) window_[i] = float(std::sin(pi * (double(i) + 0.5) / double(length())));
}

Denoising::Transform Layout::transform() const {
    static const std::vector<float> cosine_roots = unit_roots<float>(Denoising::cosine_length);
    constexpr std::size_t lanes = kernels::max_lanes<float>;
    const std::size_t bins = length() / 2 + 1;
    return {length(), bins, pieces(bins, lanes) * lanes, window_.data(), roots_.data(), cosine_roots.data()};
}

}  // namespace voxspan::denoising
