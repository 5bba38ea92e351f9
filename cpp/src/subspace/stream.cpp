#include <algorithm>

#include "platform/archive.hpp"
#include "signal/checks.hpp"
#include "subspace/decomposition.hpp"
#include "subspace/framing.hpp"

namespace voxspan {
namespace {

constexpr std::string_view subspace_layout = "SubspaceStream 1";

auto fields(SubspaceOptions& options) {
    return std::tie(options.frame_length, options.hop_length, options.dimension, options.solver);
}

}  // namespace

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

std::string SubspaceStream::to_bytes() const {
    SubspaceOptions options = options_;
    return Archive::write(subspace_layout, fields(options), pending_, samples_seen_, frames_done_);
}

SubspaceStream SubspaceStream::from_bytes(std::string_view bytes) {
    Archive archive(subspace_layout, bytes);
    SubspaceOptions options;
    archive(fields(options));
    SubspaceStream stream(options);
    archive.finish(stream.pending_, stream.samples_seen_, stream.frames_done_);

    const std::size_t seen = stream.samples_seen_, length = options.frame_length, hop = options.hop_length;
    archive.expect(stream.frames_done_ == (seen < length ? 0 : (seen - length) / hop + 1) &&
                   stream.pending_.size() == seen - std::min(seen, stream.frames_done_ * hop));
    return stream;
}

}  // namespace voxspan
