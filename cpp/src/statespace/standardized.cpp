#include "statespace/standardized.hpp"

#include <algorithm>
#include <cmath>

#include "platform/parallel.hpp"
#include "statespace/algebra.hpp"
#include "statespace/checks.hpp"

namespace voxspan {
namespace {

/// Calls visit(channel, value) for each value that is not missing.
template <class Visit>
void for_observed(const Trials& y, const Execution& execution, const Visit& visit) {
    for (const Series series : y.series) {
        for (std::size_t t = 0; t * y.outputs < series.size(); ++t) {
            if (t % 4096 == 0) checkpoint(execution);
            for (std::size_t i = 0; i < y.outputs; ++i) {
                if (const double value = series[t * y.outputs + i]; !std::isnan(value)) visit(i, value);
            }
        }
    }
}

struct Channel {
    std::size_t count = 0;
    double first = 0.0;
    double sum = 0.0;  ///< of the differences from the first value, which a large mean does not swamp
    bool varies = false;
    double squares = 0.0;
};

}  // namespace

StateSpaceModel Units::to_standard(StateSpaceModel model) const {
    std::vector<double> inverse(scale.size());
    for (std::size_t i = 0; i < scale.size(); ++i) {
        inverse[i] = 1 / scale[i];
        model.offset[i] = (model.offset[i] - centre[i]) / scale[i];
    }
    model.C = scaled(inverse, model.C);
    model.R = scaled(inverse, model.R, inverse);
    return model;
}

StateSpaceModel Units::to_original(StateSpaceModel model) const {
    for (std::size_t i = 0; i < scale.size(); ++i) model.offset[i] = centre[i] + scale[i] * model.offset[i];
    model.C = scaled(scale, model.C);
    model.R = scaled(scale, model.R, scale);
    return model;
}

Standardized standardize(const Trials& y, bool centred, const Execution& execution) {
    const std::size_t m = y.outputs;
    require(m >= 1 && m <= StateSpaceModel::max_outputs, "y must have from 1 to ", StateSpaceModel::max_outputs,
            " channels, not ", m, "; its shape is (steps, channels)");
    std::size_t steps = 0;
    for (std::size_t k = 0; k < y.series.size(); ++k) {
        steps += check_series(y.series[k], m, {"y", y.series.size() > 1 ? k : Name::whole});
    }
    require(steps >= 2, "y is too short: it has ", steps, steps == 1 ? " step" : " steps");

    std::vector<Channel> channels(m);
    for_observed(y, execution, [&](std::size_t i, double value) {
        Channel& channel = channels[i];
        if (channel.count++ == 0) channel.first = value;
        channel.sum += value - channel.first;
        channel.varies |= value != channel.first;
    });
    Standardized result{{}, {std::vector<double>(m), std::vector<double>(m)}};
    auto& [centre, scale] = result.units;
    for (std::size_t i = 0; i < m && centred; ++i) centre[i] = channels[i].first + channels[i].sum / channels[i].count;
    for_observed(y, execution, [&](std::size_t i, double value) {
        const double deviation = value - result.units.centre[i];
        channels[i].squares += deviation * deviation;
    });
    for (std::size_t i = 0; i < m; ++i) {
        const std::string name = m == 1 ? "y" : join("channel ", i, " of y");
        require(channels[i].count > 0, name, " is all missing");
        require(channels[i].varies, name, " is constant, so its noise cannot be estimated");
        scale[i] = std::sqrt(channels[i].squares / channels[i].count);
        require(scale[i] >= 1e-140, name, " varies by less than 1e-140, so its variance is out of range");
        result.observed += channels[i].count;
        result.log_jacobian -= channels[i].count * std::log(scale[i]);
    }

    for (const Series series : y.series) {
        if (series.empty()) continue;
        checkpoint(execution);
        Matrix& trial = result.trials.emplace_back(series, m);
        for (std::size_t t = 0; t < trial.rows(); ++t) {
            for (std::size_t i = 0; i < m; ++i) trial(t, i) = (trial(t, i) - centre[i]) / scale[i];
        }
    }
    return result;
}

Matrix zero_filled(Matrix trial) {
    for (double& value : Span<double>(trial)) value = std::isnan(value) ? 0.0 : value;
    return trial;
}

}  // namespace voxspan
