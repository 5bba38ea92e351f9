#include "phonetics/block_stream.hpp"

#include <algorithm>
#include <utility>

#include "platform/parallel.hpp"
#include "signal/checks.hpp"

namespace voxspan::phonetics {
namespace {

constexpr std::size_t most_blocks = 64;

std::size_t checked_rate(std::size_t sample_rate, double time_step) {
    check_rate_and_step(sample_rate, time_step);
    return sample_rate;
}

}  // namespace

void check_rate_and_step(std::size_t sample_rate, double time_step) {
    require(FormantOptions::min_rate <= sample_rate && sample_rate <= Resampler::max_rate, "sample_rate must be from ",
            FormantOptions::min_rate, " to ", Resampler::max_rate, " Hz, not ", sample_rate);
    require(FormantOptions::min_time_step <= time_step && time_step <= FormantOptions::max_time_step,
            "time_step must be from ", FormantOptions::min_time_step, " to ", FormantOptions::max_time_step,
            " seconds, not ", time_step);
}

BlockStream::BlockStream(std::size_t sample_rate, std::unique_ptr<Analyser> analyser, std::size_t count,
                         double time_step)
    : analyser_(std::move(analyser)),
      framing_(analyser_->framing()),
      sample_rate_(checked_rate(sample_rate, time_step)),
      start_{Resampler(sample_rate, rate), TimeGrid(framing_, count, time_step), {}},
      now_(start_) {}

FormantTrack BlockStream::advance(Signal chunk, bool last, const Execution& execution) {
    check_samples(chunk, {"x"}, now_.samples_seen);
    // Blocks differ in cost, so threads get several each between two waits for the slowest.
    const std::size_t threads = threads_for(most_blocks, execution);
    const std::size_t blocks = threads == 1 ? 1 : std::min(8 * threads, most_blocks);
    const std::size_t step = blocks * framing_.block * framing_.hop * sample_rate_ / rate;
    try {
        for (std::size_t first = 0; first < chunk.size(); first += step) {
            checkpoint(execution);
            now_.resampler.push(chunk.slice(first, step), now_.samples, threads);
            analyse_blocks(false, execution);
        }
        now_.samples_seen += chunk.size();
        if (!last) return now_.grid.take();
        now_.resampler.flush(now_.samples);
        analyse_blocks(true, execution);
        return std::exchange(now_, start_).grid.take();
    } catch (...) {
        now_ = start_;
        throw;
    }
}

FormantTrack BlockStream::whole(Signal x, const Execution& execution) {
    FormantTrack track = advance(x, true, execution);
    require(!track.times.empty(), "x is too short: it has ", x.size(), " samples and needs 30 ms");
    return track;
}

void BlockStream::visit(Archive& archive) {
    archive(now_.resampler, now_.grid, now_.samples, now_.samples_seen, now_.frames_done);
    const std::size_t done = now_.frames_done;
    const std::size_t context_samples = (done - context_start(done)) * framing_.hop;
    archive.expect(done <= now_.samples_seen && now_.samples.size() >= context_samples + (done ? framing_.length : 0));
}

// Analyses every block whose context is complete or, at the signal's end, all that is left.
void BlockStream::analyse_blocks(bool last, const Execution& execution) {
    const auto [length, step, block, context] = framing_;
    const std::size_t done = now_.frames_done, origin = context_start(done);
    if (now_.samples.size() < frame_length) return;
    const std::size_t known = origin + (now_.samples.size() - length) / step + 1;
    const std::size_t count = last ? pieces(known - done, block) : (known - std::min(known, done + context)) / block;

    std::vector<std::vector<Row>> rows(count);
    parallel_for(count, execution, [&](std::size_t k, const Execution& inner) {
        const std::size_t first = done + k * framing_.block, from = context_start(first);
        const std::size_t frames = first - from + framing_.block + framing_.context;
        const Signal x =
            Signal(now_.samples).slice((from - origin) * framing_.hop, (frames - 1) * framing_.hop + framing_.length);
        rows[k] = analyser_->analyse(x, first - from, std::min(framing_.block, known - first), inner);
    });
    for (const std::vector<Row>& part : rows) now_.grid.add(part);
    if (last) return;
    now_.frames_done += count * block;
    now_.samples.erase(now_.samples.begin(), now_.samples.begin() + (context_start(now_.frames_done) - origin) * step);
}

}  // namespace voxspan::phonetics
