#include "voxspan/pitch.hpp"

#include "c/boundary.hpp"

namespace voxspan::c {
namespace {

PitchOptions pitch_options(const voxspan_pitch_options* given) {
    return given && given->time_step != 0.0 ? PitchOptions{given->time_step} : PitchOptions{};
}

Execution pitch_execution(const voxspan_pitch_options* given) { return {given ? given->threads : 0, {}}; }

/// The caller's view of a track, with the track behind it.
struct OwnedPitch : voxspan_pitch_track {
    explicit OwnedPitch(PitchTrack found) : source(std::move(found)) {
        frames = source.times.size();
        time_step = source.time_step;
        times = entries_of(source.times);
        frequencies = entries_of(source.frequencies);
        intensity = entries_of(source.intensity);
    }

    const PitchTrack source;
};

}  // namespace
}  // namespace voxspan::c

using namespace voxspan::c;

struct voxspan_pitch_stream {
    voxspan::PitchStream core;
    voxspan::Execution execution;
};

void voxspan_pitch_track_free(voxspan_pitch_track* track) { delete static_cast<OwnedPitch*>(track); }

voxspan_status voxspan_pitch(const float* samples, size_t count, size_t sample_rate,
                             const voxspan_pitch_options* options, voxspan_pitch_track** track, voxspan_error* error) {
    return produce(track, "track", error, [&] {
        const std::vector<double> x = widened(checked_samples(samples, count));
        return new OwnedPitch(voxspan::pitch(x, sample_rate, pitch_options(options), pitch_execution(options)));
    });
}

voxspan_status voxspan_pitch_stream_new(size_t sample_rate, const voxspan_pitch_options* options,
                                        voxspan_pitch_stream** stream, voxspan_error* error) {
    return produce(stream, "stream", error, [&] {
        return new voxspan_pitch_stream{voxspan::PitchStream(sample_rate, pitch_options(options)),
                                        pitch_execution(options)};
    });
}

void voxspan_pitch_stream_free(voxspan_pitch_stream* stream) { delete stream; }

voxspan_status voxspan_pitch_stream_push(voxspan_pitch_stream* stream, const float* samples, size_t count,
                                         voxspan_pitch_track** track, voxspan_error* error) {
    return produce(track, "track", error, [&] {
        auto& [core, execution] = *not_null(stream, "stream");
        return new OwnedPitch(core.push(widened(checked_samples(samples, count)), execution));
    });
}

voxspan_status voxspan_pitch_stream_flush(voxspan_pitch_stream* stream, voxspan_pitch_track** track,
                                          voxspan_error* error) {
    return produce(track, "track", error, [&] {
        auto& [core, execution] = *not_null(stream, "stream");
        return new OwnedPitch(core.flush(execution));
    });
}
