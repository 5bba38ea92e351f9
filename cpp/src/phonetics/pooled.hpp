// The default tracker: frames -> pauses and noise -> poles of several models and the network's prior -> hypotheses ->
// one smoothed path.
#pragma once

#include <optional>
#include <vector>

#include "phonetics/analyser.hpp"
#include "phonetics/candidates.hpp"
#include "phonetics/tuning.hpp"

namespace voxspan::phonetics {

/// All that is found in a block before any Tuning counts.
struct Observations {
    std::vector<Voice> voice;
    Background background;
    MatrixOf<float> probabilities;  ///< as formant_probabilities gives them
    MatrixOf<Poles> poles;          ///< (frames, models); none in pauses
};

class PooledAnalyser final : public Analyser {
public:
    /// @param band  the highest frequency that the recording holds
    PooledAnalyser(double band, const FormantOptions& options);

    Framing framing() const override { return usual_framing; }
    std::vector<Row> analyse(Signal x, std::size_t first, std::size_t count, const Execution& execution) const override;

    Observations observe(Signal x, const Execution& execution) const;
    /// A row for every frame.
    std::vector<Row> track(const Observations& seen, const Tuning& tuning) const;

private:
    ModelPool pool_;
    std::optional<double> limit_;  // where a recording ends that is too narrow to hold most voices' F3
};

}  // namespace voxspan::phonetics
