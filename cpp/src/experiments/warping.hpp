// Textbook dynamic time warping, for the baselines that the first paper compares itself with.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/span.hpp"

namespace voxspan {

/// The least mean cost of a path from the first frames of a query and an example to their last, for several examples.
///
/// The steps are Sakoe and Chiba's symmetric ones, with no limit on the slope:
///     D(s, t) = min(D(s - 1, t) + c, D(s - 1, t - 1) + 2c, D(s, t - 1) + c),  c = costs(s, t)
/// Every path then has the weight S + T, by which D is divided.
/// @param costs    (sum of lengths, columns): a row for each frame of each example, a column for each of the query's
/// @param lengths  the frames of each example
/// @throws std::invalid_argument if the query or an example has no frames, or the sizes do not agree
std::vector<double> warped_costs(Span<const float> costs, std::size_t columns, Span<const std::size_t> lengths);

}  // namespace voxspan
