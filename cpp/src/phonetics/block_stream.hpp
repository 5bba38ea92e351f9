#pragma once

#include <memory>
#include <vector>

#include "phonetics/analyser.hpp"
#include "phonetics/time_grid.hpp"
#include "platform/archive.hpp"
#include "voxspan/resample.hpp"

namespace voxspan::phonetics {

/// @throws std::invalid_argument if no track can be made at this rate, or with this step
void check_rate_and_step(std::size_t sample_rate, double time_step);

/// Cuts a signal into blocks at fixed places, so that neither chunk sizes nor threads can change a frame.
class BlockStream {
public:
    /// @param count  of the formants that are reported
    BlockStream(std::size_t sample_rate, std::unique_ptr<Analyser> analyser, std::size_t count, double time_step);

    /// The frames that the chunk settles or, if it is the last, all that are left.
    FormantTrack advance(Signal chunk, bool last, const Execution& execution);

    /// @throws std::invalid_argument if the signal has no frame
    FormantTrack whole(Signal x, const Execution& execution);

    void visit(Archive& archive);

private:
    struct Progress {
        Resampler resampler;
        TimeGrid grid;
        std::vector<double> samples;  // at the analysis rate, from the next block's context on
        std::size_t samples_seen = 0;
        std::size_t frames_done = 0;
    };

    /// The first frame that a block starting at `frame` looks at.
    std::size_t context_start(std::size_t frame) const { return frame - std::min(frame, framing_.context); }
    void analyse_blocks(bool last, const Execution& execution);

    std::unique_ptr<Analyser> analyser_;
    Framing framing_;
    std::size_t sample_rate_;
    Progress start_, now_;
};

}  // namespace voxspan::phonetics
