#include <algorithm>

#include "signal/checks.hpp"
#include "subspace/decomposition.hpp"
#include "subspace/framing.hpp"

namespace voxspan {

SubspaceStream::SubspaceStream(const SubspaceOptions& options) : options_(options) { check_options(options); }

SubspaceFrames SubspaceStream::push(Signal chunk, const Execution& execution) {
    check_samples(chunk, {"chunk"});
    const std::size_t length = options_.frame_length;
    const std::size_t hop = options_.hop_length;

    // A hop longer than the frame leaves samples that belong to no frame.
    const std::size_t next_start = frames_done_ * hop;
    const Signal fresh = chunk.slice(next_start - std::min(next_start, samples_seen_));
    std::vector<double> samples = pending_;
    samples.insert(samples.end(), fresh.begin(), fresh.end());

    const std::size_t count = samples.size() < length ? 0 : (samples.size() - length) / hop + 1;
    SubspaceFrames frames = allocate_frames(count, options_.dimension);
    decompose(samples, 0, options_, execution, frames);

    const Signal rest = Signal(samples).slice(count * hop);
    pending_.assign(rest.begin(), rest.end());
    samples_seen_ += chunk.size();
    frames_done_ += count;
    return frames;
}

SubspaceFrames SubspaceStream::flush() {
    SubspaceFrames frames = allocate_frames(count_frames(samples_seen_, options_) - frames_done_, options_.dimension);
    decompose(pending_, 0, options_, {}, frames);
    *this = SubspaceStream(options_);
    return frames;
}

}  // namespace voxspan
