// Running a network over a whole block, and reading its outputs as distributions over log frequency.
#pragma once

#include <cmath>
#include <cstddef>

#include "kernels/network/network.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan::phonetics {

using kernels::network::Network;

/// A row of outputs for each row of inputs, with the look-ahead undone. Zeros follow the inputs.
MatrixOf<float> run_network(const Network::Model& model, const MatrixOf<float>& inputs);

/// Turns scores into probabilities.
void softmax(Span<float> scores);

/// Some of a network's outputs, which stand for evenly spaced log frequencies.
struct Scale {
    std::size_t first, count;
    float lowest, highest;  ///< the first and the last, in Hz

    float spacing() const { return std::log(highest / lowest) / float(count - 1); }
};

/// A peak of a distribution over a Scale.
struct Peak {
    float log_frequency;  ///< the mean of the places near its top
    float variance;       ///< of those
    float mass;
};

/// The highest peaks, in order, each with the mass of the places within `reach` that no higher one has.
/// @param probabilities  of the scale's places; those that are counted become zero
void take_peaks(Span<float> probabilities, const Scale& scale, std::size_t reach, Span<Peak> peaks);

}  // namespace voxspan::phonetics
