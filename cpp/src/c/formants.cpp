#include "voxspan/formants.hpp"

#include "c/boundary.hpp"

namespace voxspan::c {
namespace {

FormantOptions formant_options(const voxspan_formant_options* given) {
    FormantOptions options;
    if (given && given->count != 0) options.count = given->count;
    if (given && given->time_step != 0.0) options.time_step = given->time_step;
    return options;
}

Execution formant_execution(const voxspan_formant_options* given) { return {given ? given->threads : 0, {}}; }

/// The caller's view of a track, with the track behind it.
struct OwnedTrack : voxspan_formant_track {
    explicit OwnedTrack(FormantTrack found) : source(std::move(found)) {
        frames = source.times.size();
        count = source.frequencies.columns();
        time_step = source.time_step;
        times = entries_of(source.times);
        frequencies = entries_of(source.frequencies);
        bandwidths = entries_of(source.bandwidths);
        deviations = entries_of(source.deviations);
        voiced = entries_of(source.voiced);
        pitch = entries_of(source.pitch);
        intensity = entries_of(source.intensity);
        alternatives = entries_of(source.alternatives);
    }

    const FormantTrack source;
};

}  // namespace
}  // namespace voxspan::c

using namespace voxspan::c;

struct voxspan_formant_stream {
    voxspan::FormantStream core;
    voxspan::Execution execution;
};

void voxspan_formant_track_free(voxspan_formant_track* track) { delete static_cast<OwnedTrack*>(track); }

voxspan_status voxspan_formants(const float* samples, size_t count, size_t sample_rate,
                                const voxspan_formant_options* options, voxspan_formant_track** track,
                                voxspan_error* error) {
    return produce(track, "track", error, [&] {
        const std::vector<double> x = widened(checked_samples(samples, count));
        return new OwnedTrack(voxspan::formants(x, sample_rate, formant_options(options), formant_execution(options)));
    });
}

voxspan_status voxspan_formant_stream_new(size_t sample_rate, const voxspan_formant_options* options,
                                          voxspan_formant_stream** stream, voxspan_error* error) {
    return produce(stream, "stream", error, [&] {
        return new voxspan_formant_stream{voxspan::FormantStream(sample_rate, formant_options(options)),
                                          formant_execution(options)};
    });
}

void voxspan_formant_stream_free(voxspan_formant_stream* stream) { delete stream; }

voxspan_status voxspan_formant_stream_push(voxspan_formant_stream* stream, const float* samples, size_t count,
                                           voxspan_formant_track** track, voxspan_error* error) {
    return produce(track, "track", error, [&] {
        auto& [core, execution] = *not_null(stream, "stream");
        return new OwnedTrack(core.push(widened(checked_samples(samples, count)), execution));
    });
}

voxspan_status voxspan_formant_stream_flush(voxspan_formant_stream* stream, voxspan_formant_track** track,
                                            voxspan_error* error) {
    return produce(track, "track", error, [&] {
        auto& [core, execution] = *not_null(stream, "stream");
        return new OwnedTrack(core.flush(execution));
    });
}
