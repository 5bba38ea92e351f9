// spot.cpp, through the C interface.

#include <inttypes.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <voxspan/voxspan.h>

static void fail(const char* message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void print_and_free(voxspan_matches* events) {
    for (size_t k = 0; k < events->count; ++k) {
        const voxspan_match* event = &events->items[k];
        printf("%.3f\t%.3f\t%.3f\t", event->start, event->end, event->confidence);
        if (event->label->text) {
            puts(event->label->text);
        } else {
            printf("%" PRId64 "\n", event->label->integer);
        }
    }
    voxspan_matches_free(events);
}

/// Reads some frames, and keeps the first channel: the average of spaced microphones is a comb filter. Returns their
/// number.
static size_t read_mono(SNDFILE* file, int channels, float* samples, int room) {
    const sf_count_t count = sf_readf_float(file, samples, room / channels);
    if (sf_error(file)) fail(sf_strerror(file));
    for (sf_count_t t = 0; t < count; ++t) samples[t] = samples[t * channels];
    return (size_t)count;
}

int main(int argc, char** argv) {
    if (argc != 3) fail("usage: spot_in_c WORDS.vox AUDIO");
    SF_INFO info = {0};
    SNDFILE* file = sf_open(argv[2], SFM_READ, &info);
    if (!file) fail(sf_strerror(NULL));

    voxspan_error error;
    voxspan_recognizer* recognizer;
    voxspan_spotter* spotter;
    voxspan_matches* events;
    if (voxspan_recognizer_load(argv[1], &recognizer, &error)) fail(error.message);
    if (voxspan_spotter_new(recognizer, (size_t)info.samplerate, &spotter, &error)) fail(error.message);
    voxspan_recognizer_free(recognizer);

    float samples[4096];
    for (size_t count; (count = read_mono(file, info.channels, samples, 4096)) > 0;) {
        if (voxspan_spotter_push(spotter, samples, count, &events, &error)) fail(error.message);
        print_and_free(events);
    }
    if (voxspan_spotter_flush(spotter, &events, &error)) fail(error.message);
    print_and_free(events);

    voxspan_spotter_free(spotter);
    sf_close(file);
    return 0;
}
