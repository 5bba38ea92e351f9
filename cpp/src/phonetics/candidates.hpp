// The poles that could be a frame's formants.
//
// No single model suits every voice: a long vocal tract has five formants below 5 kHz, a short one below 7 kHz. So
// each frame is fitted with several ceilings, and the tracker chooses among all their poles.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "phonetics/background.hpp"
#include "phonetics/frames.hpp"

namespace voxspan::phonetics {

struct Pole {
    float frequency;
    float bandwidth;
    float noise_share;  ///< from 0 to 1: how much of the spectrum around it is noise
};

/// One model's lowest poles in one frame, by rising frequency.
struct Poles {
    static constexpr std::size_t most = 6;
    std::array<Pole, most> items;
    std::size_t count = 0;
};

class ModelPool {
public:
    /// @param band            the highest frequency that the recording holds
    /// @param max_iterations  of EM; with 0 the noise is ignored, which leaves plain linear prediction
    ModelPool(double band, std::size_t max_iterations);

    std::size_t edge() const { return edge_; }
    std::size_t size() const { return models_.size(); }

    /// The poles of each model in the frames [first, stop): (frames, models).
    MatrixOf<Poles> fit(const Measurements& frames, const Background& background, std::size_t first,
                        std::size_t stop) const;

private:
    struct Model {
        std::size_t edge, order;
        Matrix cosines;
    };
    std::size_t edge_;
    std::size_t max_iterations_;
    std::vector<Model> models_;
};

}  // namespace voxspan::phonetics
