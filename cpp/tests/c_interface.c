// The C interface, from C99. It needs nothing but the library, so it also serves to test installed copies.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <voxspan/voxspan.h>

static voxspan_error error;

static void check(int holds, const char* condition, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s (last message: %s)\n", line, condition, error.message);
    exit(EXIT_FAILURE);
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == VOXSPAN_OK && error.message[0] == '\0')
#define FAILS(status, words, call) CHECK((call) == (status) && strstr(error.message, words) != NULL)
#define REFUSED(words, call) FAILS(VOXSPAN_INVALID_ARGUMENT, words, call)

enum { rate = 16000, length = rate };
static const double pi = 3.14159265358979323846;
static const double open_vowel[] = {730, 1150, 2450, 3450, 4500, 5500, 6500};
static const double front_vowel[] = {300, 2200, 2950, 3450, 4500, 5500, 6500};
static float eye[length], slow_eye[length], yah[length];
static const voxspan_label eye_label = {"ögon", 0}, yah_label = {NULL, -5};

/// One second of faint hiss. From 0.3 s on, pulses pass through resonators that glide between two vowels.
static void say(float* x, const double* from, const double* to, double seconds) {
    double source = 0, last[7] = {0}, before[7] = {0};
    uint32_t random = 1;
    for (int t = 0; t < length; ++t) {
        const double share = ((double)t / rate - 0.3) / seconds;
        double y = 0;
        if (0 < share && share < 1) {
            y = source = 0.9 * source + (t % 128 == 0) - 1.0 / 128;
            for (int k = 0; k < 7; ++k) {
                const double radius = exp(-pi * (50 + 0.03 * from[k]) / rate), b = -radius * radius;
                const double a = 2 * radius * cos(2 * pi * (from[k] + share * (to[k] - from[k])) / rate);
                y = (1 - a - b) * y + a * last[k] + b * before[k];
                before[k] = last[k];
                last[k] = y;
            }
            y *= fmin(1, 12 * fmin(share, 1 - share));
        }
        random = random * 1664525u + 1013904223u;
        x[t] = (float)(0.1 * y + 1e-4 * (random / 4294967296.0 - 0.5));
    }
}

static int is_eye(const voxspan_label* label) { return label && label->text && strcmp(label->text, "ögon") == 0; }
static int is_yah(const voxspan_label* label) { return label && !label->text && label->integer == -5; }

/// Kept at 8 kHz, so that the examples are resampled.
static voxspan_recognizer* enrolled(void) {
    voxspan_recognizer* recognizer;
    OK(voxspan_recognizer_new(8000, &recognizer, &error));
    OK(voxspan_recognizer_add(recognizer, eye, length, rate, &eye_label, &error));
    OK(voxspan_recognizer_add(recognizer, yah, length, rate, &yah_label, &error));
    return recognizer;
}

static void results_outlive_the_recognizer(void) {
    voxspan_recognizer* recognizer = enrolled();
    voxspan_match* match;
    voxspan_labels* words;
    OK(voxspan_recognizer_recognize(recognizer, slow_eye, length, rate, &match, &error));
    OK(voxspan_recognizer_add(recognizer, slow_eye, length, rate, &eye_label, &error));
    OK(voxspan_recognizer_words(recognizer, &words, &error));
    voxspan_recognizer_free(recognizer);

    CHECK(is_eye(match->label) && match->confidence > 0.5);
    CHECK(fabs(match->start - 0.3) < 0.06 && fabs(match->end - 0.76) < 0.06);
    CHECK(match->runner_up_count == 1 && is_yah(&match->runners_up[0].label));
    CHECK(words->count == 2 && is_eye(&words->items[0]) && is_yah(&words->items[1]));
    voxspan_match_free(match);
    voxspan_labels_free(words);
}

static int knows_slow_eye(const voxspan_recognizer* recognizer) {
    voxspan_match* match;
    OK(voxspan_recognizer_recognize(recognizer, slow_eye, length, rate, &match, &error));
    const int known = is_eye(match->label);
    voxspan_match_free(match);
    return known;
}

static void changes_take_effect_and_are_saved(void) {
    voxspan_recognizer *recognizer = enrolled(), *loaded;
    OK(voxspan_recognizer_add(recognizer, slow_eye, length, rate, NULL, &error));
    CHECK(!knows_slow_eye(recognizer));
    OK(voxspan_recognizer_remove(recognizer, NULL, &error));
    OK(voxspan_recognizer_set_sensitivity(recognizer, 0, &eye_label, &error));
    OK(voxspan_recognizer_save(recognizer, "c-words.vox", &error));
    OK(voxspan_recognizer_load("c-words.vox", &loaded, &error));
    CHECK(remove("c-words.vox") == 0 && voxspan_recognizer_sample_rate(loaded) == 8000);
    CHECK(!knows_slow_eye(loaded));
    OK(voxspan_recognizer_set_sensitivity(loaded, 0.5, &eye_label, &error));
    CHECK(knows_slow_eye(loaded));
    OK(voxspan_recognizer_remove(loaded, &eye_label, &error));
    CHECK(!knows_slow_eye(loaded));
    voxspan_recognizer_free(loaded);
    voxspan_recognizer_free(recognizer);
}

static void a_spotter_reports_words_and_takes_none_of_a_bad_chunk(void) {
    static float both[2 * length + rate / 10];
    voxspan_recognizer* recognizer = enrolled();
    voxspan_spotter* spotter;
    voxspan_matches* events;
    OK(voxspan_spotter_new(recognizer, rate, &spotter, &error));
    voxspan_recognizer_free(recognizer);

    both[20000] = NAN;
    REFUSED("NaN at sample 20000", voxspan_spotter_push(spotter, both, 2 * length, &events, &error));
    CHECK(events == NULL);
    memcpy(both, slow_eye, sizeof slow_eye);
    memcpy(both + length, yah, sizeof yah);
    OK(voxspan_spotter_push(spotter, both, 2 * length + rate / 10, &events, &error));  // to 0.4 s after the word
    CHECK(events->count == 2 && is_eye(events->items[0].label) && is_yah(events->items[1].label));
    CHECK(fabs(events->items[1].start - 1.3) < 0.06);
    voxspan_matches_free(events);

    OK(voxspan_spotter_reset(spotter, &error));
    OK(voxspan_spotter_push(spotter, yah, 3 * length / 4, &events, &error));
    CHECK(events->count == 0 && events->items != NULL);
    voxspan_matches_free(events);
    OK(voxspan_spotter_flush(spotter, &events, &error));
    voxspan_spotter_free(spotter);
    CHECK(events->count == 1 && is_yah(events->items[0].label) && fabs(events->items[0].start - 0.3) < 0.06);
    voxspan_matches_free(events);
}

static void the_pitch_is_that_of_the_pulses(void) {
    const voxspan_pitch_options options = {.time_step = 0.02};
    voxspan_pitch_track *whole, *part;
    voxspan_pitch_stream* stream;
    OK(voxspan_pitch(eye, length, rate, &options, &whole, &error));
    CHECK(whole->time_step == 0.02 && whole->frames > 45 && isnan(whole->frequencies[2]));
    CHECK(fabs(whole->frequencies[24] - rate / 128.0) < 0.5 && whole->intensity[24] > whole->intensity[2] + 30);

    OK(voxspan_pitch_stream_new(rate, &options, &stream, &error));
    OK(voxspan_pitch_stream_push(stream, eye, length, &part, &error));
    CHECK(part->frames == 0 && part->times != NULL);
    voxspan_pitch_track_free(part);
    OK(voxspan_pitch_stream_flush(stream, &part, &error));
    voxspan_pitch_stream_free(stream);
    CHECK(part->frames == whole->frames && part->frequencies[24] == whole->frequencies[24]);
    voxspan_pitch_track_free(part);
    voxspan_pitch_track_free(whole);
}

static void formants_are_those_of_the_resonators(void) {
    const voxspan_formant_options options = {.count = 2, .time_step = 0.02};
    voxspan_formant_track *whole, *part;
    voxspan_formant_stream* stream;
    OK(voxspan_formants(eye, length, rate, &options, &whole, &error));
    CHECK(whole->count == 2 && whole->time_step == 0.02 && whole->frames > 45);
    CHECK(whole->voiced[24] && !whole->voiced[2] && isnan(whole->frequencies[2 * 2]));
    for (int k = 0; k < 2; ++k) {
        const double expected = open_vowel[k] + (whole->times[24] - 0.3) / 0.4 * (front_vowel[k] - open_vowel[k]);
        CHECK(fabs(whole->frequencies[24 * 2 + k] - expected) < 70);
        CHECK(whole->bandwidths[24 * 2 + k] > 0 && whole->deviations[24 * 2 + k] > 0);
    }

    OK(voxspan_formant_stream_new(rate, &options, &stream, &error));
    OK(voxspan_formant_stream_push(stream, eye, length, &part, &error));
    CHECK(part->frames == 0 && part->count == 2 && part->times != NULL);
    voxspan_formant_track_free(part);
    OK(voxspan_formant_stream_flush(stream, &part, &error));
    voxspan_formant_stream_free(stream);
    CHECK(part->frames == whole->frames && part->frequencies[24 * 2] == whole->frequencies[24 * 2]);
    voxspan_formant_track_free(part);
    voxspan_formant_track_free(whole);
}

static void a_denoiser_takes_out_the_noise_of_one_channel_and_keeps_the_word_of_the_other(void) {
    enum { part = length * 3 / 4, total = 2 * part, chunk = 1000 };
    static float x[total], y[total];
    for (int t = 0; t < part; ++t) {
        x[2 * t] = eye[t];
        x[2 * t + 1] = 100 * yah[t % (rate / 4)];
    }
    voxspan_denoise_options options = voxspan_denoise_defaults();
    options.channels = 2;
    voxspan_denoiser* denoiser;
    voxspan_samples* output;
    OK(voxspan_denoiser_new(rate, &options, &denoiser, &error));
    REFUSED("2 channels", voxspan_denoiser_push(denoiser, x, 3, &output, &error));
    size_t done = 0;
    for (size_t first = 0; first <= total; first += chunk) {
        CHECK(first - done <= 2 * voxspan_denoiser_latency(denoiser));
        OK(first < total ? voxspan_denoiser_push(denoiser, x + first, chunk, &output, &error)
                         : voxspan_denoiser_flush(denoiser, &output, &error));
        CHECK(done + output->count <= total);
        memcpy(y + done, output->items, output->count * sizeof *y);
        done += output->count;
        voxspan_samples_free(output);
    }
    voxspan_denoiser_free(denoiser);
    CHECK(done == total);

    double word = 0, harm = 0, noise = 0, left = 0;
    for (int t = rate / 4; t < part; ++t) {
        word += pow(x[2 * t], 2);
        harm += pow(y[2 * t] - x[2 * t], 2);
        noise += pow(x[2 * t + 1], 2);
        left += pow(y[2 * t + 1], 2);
    }
    CHECK(harm < 1e-3 * word && left < 1e-2 * noise);
}

static void mistakes_get_a_status_and_a_message(void) {
    voxspan_recognizer *recognizer = enrolled(), *other = recognizer;
    voxspan_spotter* spotter;
    voxspan_formant_stream* stream;
    voxspan_formant_track* track;
    voxspan_match* match;
    voxspan_matches* events;
    voxspan_labels* words;
    voxspan_denoiser* denoiser;
    voxspan_samples* output;
    const voxspan_denoise_options no_noise = {.channels = 1, .noise_count = 9};
    const voxspan_formant_options five = {.count = 5};

    FAILS(VOXSPAN_FILE_ERROR, "no-such.vox", voxspan_recognizer_load("no-such.vox", &other, &error));
    CHECK(other == NULL);
    CHECK(voxspan_recognizer_new(0, &other, NULL) == VOXSPAN_INVALID_ARGUMENT);
    REFUSED("not a voxspan vocabulary", voxspan_recognizer_from_bytes("RIFF", 4, &other, &error));
    REFUSED("sample_rate", voxspan_recognizer_recognize(recognizer, eye, length, 0, &match, &error));
    REFUSED("sample_rate", voxspan_spotter_new(recognizer, 0, &spotter, &error));
    REFUSED("too long", voxspan_recognizer_add(recognizer, eye, 601 * rate, rate, NULL, &error));
    REFUSED("cannot have a size", voxspan_formants(eye, (size_t)-1, rate, NULL, &track, &error));
    REFUSED("too short", voxspan_formants(NULL, 0, rate, NULL, &track, &error));
    REFUSED("count", voxspan_formant_stream_new(rate, &five, &stream, &error));

    REFUSED("recognizer is NULL", voxspan_recognizer_new(rate, NULL, &error));
    REFUSED("path is NULL", voxspan_recognizer_load(NULL, &other, &error));
    REFUSED("bytes is NULL", voxspan_recognizer_from_bytes(NULL, 9, &other, &error));
    REFUSED("path is NULL", voxspan_recognizer_save(recognizer, NULL, &error));
    REFUSED("recognizer is NULL", voxspan_recognizer_words(NULL, &words, &error));
    REFUSED("samples is NULL", voxspan_recognizer_add(recognizer, NULL, length, rate, NULL, &error));
    REFUSED("recognizer is NULL", voxspan_recognizer_remove(NULL, NULL, &error));
    REFUSED("recognizer is NULL", voxspan_recognizer_set_sensitivity(NULL, 0.5, NULL, &error));
    REFUSED("match is NULL", voxspan_recognizer_recognize(recognizer, eye, length, rate, NULL, &error));
    REFUSED("recognizer is NULL", voxspan_spotter_new(NULL, rate, &spotter, &error));
    REFUSED("spotter is NULL", voxspan_spotter_push(NULL, eye, length, &events, &error));
    REFUSED("spotter is NULL", voxspan_spotter_flush(NULL, &events, &error));
    REFUSED("spotter is NULL", voxspan_spotter_reset(NULL, &error));
    REFUSED("stream is NULL", voxspan_formant_stream_push(NULL, eye, length, &track, &error));
    REFUSED("stream is NULL", voxspan_formant_stream_flush(NULL, &track, &error));
    REFUSED("noise is NULL", voxspan_denoiser_new(rate, &no_noise, &denoiser, &error));
    REFUSED("denoiser is NULL", voxspan_denoiser_push(NULL, eye, length, &output, &error));
    REFUSED("denoiser is NULL", voxspan_denoiser_flush(NULL, &output, &error));
    CHECK(voxspan_recognizer_sample_rate(NULL) == 0 && voxspan_denoiser_latency(NULL) == 0);

    voxspan_recognizer_free(recognizer);
    voxspan_recognizer_free(NULL);
    voxspan_spotter_free(NULL);
    voxspan_formant_stream_free(NULL);
    voxspan_formant_track_free(NULL);
    voxspan_match_free(NULL);
    voxspan_matches_free(NULL);
    voxspan_labels_free(NULL);
    voxspan_denoiser_free(NULL);
    voxspan_samples_free(NULL);
}

static void a_long_message_is_cut_between_characters(void) {
    voxspan_recognizer* recognizer;
    OK(voxspan_recognizer_new(rate, &recognizer, &error));
    char text[1024] = "x";
    for (int k = 0; k < 400; ++k) strcat(text, "ö");
    for (int skip = 0; skip < 2; ++skip) {
        REFUSED("label", voxspan_recognizer_remove(recognizer, &(voxspan_label){text + skip, 0}, &error));
        const size_t size = strlen(error.message);
        CHECK(size >= sizeof error.message - 2 && strcmp(error.message + size - 2, "ö") == 0);
    }
    voxspan_recognizer_free(recognizer);
}

int main(void) {
    say(eye, open_vowel, front_vowel, 0.4);
    say(slow_eye, open_vowel, front_vowel, 0.46);
    say(yah, front_vowel, open_vowel, 0.4);
    results_outlive_the_recognizer();
    changes_take_effect_and_are_saved();
    a_spotter_reports_words_and_takes_none_of_a_bad_chunk();
    formants_are_those_of_the_resonators();
    the_pitch_is_that_of_the_pulses();
    a_denoiser_takes_out_the_noise_of_one_channel_and_keeps_the_word_of_the_other();
    mistakes_get_a_status_and_a_message();
    a_long_message_is_cut_between_characters();
    printf("voxspan %s passed its C tests\n", voxspan_version());
    return EXIT_SUCCESS;
}
