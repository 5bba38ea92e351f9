#include "experiments/warping.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "platform/require.hpp"

namespace voxspan {

std::vector<double> warped_costs(Span<const float> costs, std::size_t columns, Span<const std::size_t> lengths) {
    require(columns > 0 && std::count(lengths.begin(), lengths.end(), 0u) == 0, "a sequence has no frames");
    require(std::accumulate(lengths.begin(), lengths.end(), std::size_t(0)) * columns == costs.size(),
            "costs must have a row for each frame of each example");
    constexpr float unreachable = std::numeric_limits<float>::infinity();
    std::vector<float> totals(columns + 1), from_above(columns);  // totals[t + 1] is D(s, t)
    std::vector<double> means;
    const float* row = costs.data();
    for (const std::size_t length : lengths) {
        std::fill(totals.begin(), totals.end(), unreachable);
        totals[0] = 0.0f;
        for (std::size_t s = 0; s < length; ++s, row += columns) {
            // The two steps from the row before are vector work; only the step along the row is serial.
            for (std::size_t t = 0; t < columns; ++t) from_above[t] = std::min(totals[t + 1], totals[t] + row[t]);
            float total = totals[0] = unreachable;
            for (std::size_t t = 0; t < columns; ++t) totals[t + 1] = total = std::min(total, from_above[t]) + row[t];
        }
        means.push_back(double(totals[columns]) / double(length + columns));
    }
    return means;
}

}  // namespace voxspan
