// The C interface (C99): the recognizer, the spotter, formants, pitch and the denoiser.
//
// Errors     A function that can fail returns a status, and takes last a voxspan_error to fill, or NULL. No exception
//            leaves the library, and nothing is kept for each thread.
// Ownership  What comes back through a `**` argument is the caller's, until it goes to the `_free` function of its
//            type. It is NULL after a failure, and freeing NULL does nothing. It points into no other object, so
//            things may be freed in any order. The library keeps no pointer that it was given.
// Audio      Finite floats at any level; one channel, unless it says otherwise.
//            `samples` may be NULL if `count` is 0.
// Threads    Any thread may use a handle. Calls that take it as const may overlap; any other call needs it alone.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "voxspan/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Such as "0.1.0". It is never freed.
VOXSPAN_API const char* voxspan_version(void);

// ---- Errors

typedef enum voxspan_status {
    VOXSPAN_OK = 0,
    VOXSPAN_INVALID_ARGUMENT = 1,  ///< bad audio, a bad option, a NULL pointer or a damaged vocabulary; nothing changed
    VOXSPAN_FILE_ERROR = 2,        ///< a file could not be read or written
    VOXSPAN_OUT_OF_MEMORY = 3,
    VOXSPAN_INTERNAL_ERROR = 4
} voxspan_status;

/// Room for a message, usually on the caller's stack.
typedef struct voxspan_error {
    char message[512];  ///< ends with a NUL; empty after a success
} voxspan_error;

// ---- Words

/// What a word is called: `text` or, if that is NULL, `integer`.
typedef struct voxspan_label {
    const char* text;  ///< UTF-8 that ends with a NUL
    int64_t integer;
} voxspan_label;

typedef struct voxspan_alternative {
    voxspan_label label;
    double confidence;
} voxspan_alternative;

/// What was heard.
typedef struct voxspan_match {
    const voxspan_label* label;  ///< NULL if it was no enrolled word; never NULL from a spotter
    double confidence;           ///< from 0 to 1: that the nearest word was said, and not one that was never enrolled
    double start;                ///< in seconds from the start of the recording or stream
    double end;
    const voxspan_alternative* runners_up;  ///< the nearest words other than `label`, nearest first
    size_t runner_up_count;
} voxspan_match;

/// In the lists below, `items` is never NULL, even if `count` is 0.
typedef struct voxspan_matches {
    const voxspan_match* items;
    size_t count;
} voxspan_matches;

typedef struct voxspan_labels {
    const voxspan_label* items;
    size_t count;
} voxspan_labels;

/// For the result of voxspan_recognizer_recognize, not for an item of a list.
VOXSPAN_API void voxspan_match_free(voxspan_match* match);
VOXSPAN_API void voxspan_matches_free(voxspan_matches* matches);
VOXSPAN_API void voxspan_labels_free(voxspan_labels* labels);

/// Words, from one or a few examples of each. It works on the calling thread.
typedef struct voxspan_recognizer voxspan_recognizer;

/// An empty vocabulary, whose examples are kept at `sample_rate`: from 8,000 to 192,000 Hz.
VOXSPAN_API voxspan_status voxspan_recognizer_new(size_t sample_rate, voxspan_recognizer** recognizer,
                                                  voxspan_error* error);

/// Reads a .vox file, such as `voxspan enroll` writes.
VOXSPAN_API voxspan_status voxspan_recognizer_load(const char* path, voxspan_recognizer** recognizer,
                                                   voxspan_error* error);

/// Reads the contents of a .vox file.
VOXSPAN_API voxspan_status voxspan_recognizer_from_bytes(const void* bytes, size_t size,
                                                         voxspan_recognizer** recognizer, voxspan_error* error);

/// Writes a .vox file. A file that is already there stays whole until the new one is complete.
VOXSPAN_API voxspan_status voxspan_recognizer_save(const voxspan_recognizer* recognizer, const char* path,
                                                   voxspan_error* error);

VOXSPAN_API void voxspan_recognizer_free(voxspan_recognizer* recognizer);

/// In Hz; 0 for NULL.
VOXSPAN_API size_t voxspan_recognizer_sample_rate(const voxspan_recognizer* recognizer);

/// Each word once, in the order of enrolment.
VOXSPAN_API voxspan_status voxspan_recognizer_words(const voxspan_recognizer* recognizer, voxspan_labels** words,
                                                    voxspan_error* error);

/// Enrols an example of a word or, if `label` is NULL, a counter-example: a sound that must not be taken for a word.
/// Samples at another rate than the recognizer's are resampled.
VOXSPAN_API voxspan_status voxspan_recognizer_add(voxspan_recognizer* recognizer, const float* samples, size_t count,
                                                  size_t sample_rate, const voxspan_label* label, voxspan_error* error);

/// Forgets every example of a word or, if `label` is NULL, every counter-example.
VOXSPAN_API voxspan_status voxspan_recognizer_remove(voxspan_recognizer* recognizer, const voxspan_label* label,
                                                     voxspan_error* error);

/// Sets how readily a word is accepted, from 0 (never) to 1 (always); the default is 0.5.
/// If `label` is NULL, it is for all words that have no setting of their own.
VOXSPAN_API voxspan_status voxspan_recognizer_set_sensitivity(voxspan_recognizer* recognizer, double value,
                                                              const voxspan_label* label, voxspan_error* error);

/// The word that a recording of 0.05 to 600 seconds says. Samples at another rate than the recognizer's are resampled.
VOXSPAN_API voxspan_status voxspan_recognizer_recognize(const voxspan_recognizer* recognizer, const float* samples,
                                                        size_t count, size_t sample_rate, voxspan_match** match,
                                                        voxspan_error* error);

/// Reports each enrolled word in a stream once, within 0.4 s of its end; later if it may be the start of an enrolled
/// phrase. Any chunk sizes give the same events. It works on the calling thread.
typedef struct voxspan_spotter voxspan_spotter;

/// Listens at `sample_rate` for the words as they are enrolled now. The recognizer may then be changed or freed.
VOXSPAN_API voxspan_status voxspan_spotter_new(const voxspan_recognizer* recognizer, size_t sample_rate,
                                               voxspan_spotter** spotter, voxspan_error* error);

VOXSPAN_API void voxspan_spotter_free(voxspan_spotter* spotter);

/// Gives the words that these samples settle. It allocates no memory unless there are some.
VOXSPAN_API voxspan_status voxspan_spotter_push(voxspan_spotter* spotter, const float* samples, size_t count,
                                                voxspan_matches** events, voxspan_error* error);

/// Ends the stream: gives a word that was still waiting, and resets.
VOXSPAN_API voxspan_status voxspan_spotter_flush(voxspan_spotter* spotter, voxspan_matches** events,
                                                 voxspan_error* error);

/// Forgets the stream, and counts time from 0 again.
VOXSPAN_API voxspan_status voxspan_spotter_reset(voxspan_spotter* spotter, voxspan_error* error);

// ---- Formants

/// A field that is 0 takes its default, and NULL in place of the options takes them all.
typedef struct voxspan_formant_options {
    size_t count;      ///< formants to report, from F1 up: 1 to 4; by default 3
    double time_step;  ///< from 0.001 to 10 seconds; by default 0.01
    size_t threads;    ///< the most to use; by default one for each core. Results do not depend on it
} voxspan_formant_options;

/// Formants in Hz; pauses are NaN. Formant k of frame t is at [t * count + k]. No pointer is NULL.
typedef struct voxspan_formant_track {
    size_t frames;
    size_t count;
    double time_step;
    const double* times;         ///< (frames) centres, in seconds from the start of the signal
    const double* frequencies;   ///< (frames, count)
    const double* bandwidths;    ///< (frames, count)
    const double* deviations;    ///< (frames, count): the standard deviation of each frequency
    const uint8_t* voiced;       ///< (frames): 1 or 0
    const double* pitch;         ///< (frames); NaN where unvoiced
    const double* intensity;     ///< (frames) in dB, as in a voxspan_pitch_track
    const double* alternatives;  ///< (frames, count): the likeliest reading that differs in F1, F2 or F3, or NaN
} voxspan_formant_track;

VOXSPAN_API void voxspan_formant_track_free(voxspan_formant_track* track);

/// Tracks the formants of any voice, in a recording of at least 30 ms at 4 kHz or more.
VOXSPAN_API voxspan_status voxspan_formants(const float* samples, size_t count, size_t sample_rate,
                                            const voxspan_formant_options* options, voxspan_formant_track** track,
                                            voxspan_error* error);

/// voxspan_formants for a recording that arrives in pieces, in constant memory. Frames come out in blocks of several
/// seconds, and any chunk sizes give the same ones.
typedef struct voxspan_formant_stream voxspan_formant_stream;

VOXSPAN_API voxspan_status voxspan_formant_stream_new(size_t sample_rate, const voxspan_formant_options* options,
                                                      voxspan_formant_stream** stream, voxspan_error* error);

VOXSPAN_API void voxspan_formant_stream_free(voxspan_formant_stream* stream);

/// Gives the frames that are settled, which may be none.
VOXSPAN_API voxspan_status voxspan_formant_stream_push(voxspan_formant_stream* stream, const float* samples,
                                                       size_t count, voxspan_formant_track** track,
                                                       voxspan_error* error);

/// Ends the recording: gives its remaining frames, and gets ready for a new one.
VOXSPAN_API voxspan_status voxspan_formant_stream_flush(voxspan_formant_stream* stream, voxspan_formant_track** track,
                                                        voxspan_error* error);

// ---- Pitch

/// A field that is 0 takes its default, and NULL in place of the options takes them all.
typedef struct voxspan_pitch_options {
    double time_step;  ///< from 0.001 to 10 seconds; by default 0.01
    size_t threads;    ///< the most to use; by default one for each core. Results do not depend on it
} voxspan_pitch_options;

/// No pointer is NULL.
typedef struct voxspan_pitch_track {
    size_t frames;
    double time_step;
    const double* times;        ///< (frames) centres, in seconds from the start of the signal
    const double* frequencies;  ///< (frames) in Hz; NaN where unvoiced
    const double* intensity;    ///< (frames) in dB, with samples taken for pascals; -300 in digital silence
} voxspan_pitch_track;

VOXSPAN_API void voxspan_pitch_track_free(voxspan_pitch_track* track);

/// Tracks the pitch of any voice from 40 to 1000 Hz, in a recording of at least 30 ms at 4 kHz or more.
VOXSPAN_API voxspan_status voxspan_pitch(const float* samples, size_t count, size_t sample_rate,
                                         const voxspan_pitch_options* options, voxspan_pitch_track** track,
                                         voxspan_error* error);

/// voxspan_pitch for a recording that arrives in pieces. It behaves as a voxspan_formant_stream does.
typedef struct voxspan_pitch_stream voxspan_pitch_stream;

VOXSPAN_API voxspan_status voxspan_pitch_stream_new(size_t sample_rate, const voxspan_pitch_options* options,
                                                    voxspan_pitch_stream** stream, voxspan_error* error);

VOXSPAN_API void voxspan_pitch_stream_free(voxspan_pitch_stream* stream);

/// Gives the frames that are settled, which may be none.
VOXSPAN_API voxspan_status voxspan_pitch_stream_push(voxspan_pitch_stream* stream, const float* samples, size_t count,
                                                     voxspan_pitch_track** track, voxspan_error* error);

/// Ends the recording: gives its remaining frames, and gets ready for a new one.
VOXSPAN_API voxspan_status voxspan_pitch_stream_flush(voxspan_pitch_stream* stream, voxspan_pitch_track** track,
                                                      voxspan_error* error);

// ---- Noise

/// Removes background noise from a signal that arrives in pieces, in constant memory. Any chunk sizes give the same
/// samples: put together, they have the length and the alignment of the input.
typedef struct voxspan_denoiser voxspan_denoiser;

/// Start from voxspan_denoise_defaults(), since a strength of 0 has a meaning. NULL in place of the options takes them.
typedef struct voxspan_denoise_options {
    double strength;  ///< multiplies every attenuation in dB: from 0, which returns the input, to 10; by default 1
    size_t channels;  ///< by default 1. Samples are interleaved, and every count is of floats, over all channels
    /// The noise alone, at least 50 ms of it, with the signal's rate and channels; by default NULL.
    const float* noise;
    size_t noise_count;
    size_t threads;  ///< the most to use; by default 0, which is one for each core. Results do not depend on it
} voxspan_denoise_options;

typedef struct voxspan_samples {
    const float* items;  ///< never NULL
    size_t count;
} voxspan_samples;

VOXSPAN_API void voxspan_samples_free(voxspan_samples* samples);

VOXSPAN_API voxspan_denoise_options voxspan_denoise_defaults(void);

/// For a `sample_rate` of 8 kHz or more.
VOXSPAN_API voxspan_status voxspan_denoiser_new(size_t sample_rate, const voxspan_denoise_options* options,
                                                voxspan_denoiser** denoiser, voxspan_error* error);

VOXSPAN_API void voxspan_denoiser_free(voxspan_denoiser* denoiser);

/// The most samples of one channel that are ever held back: about 88 ms. It is 0 for NULL.
VOXSPAN_API size_t voxspan_denoiser_latency(const voxspan_denoiser* denoiser);

/// Gives the samples that are finished, which may be none.
VOXSPAN_API voxspan_status voxspan_denoiser_push(voxspan_denoiser* denoiser, const float* samples, size_t count,
                                                 voxspan_samples** output, voxspan_error* error);

/// Ends the signal: gives the samples that were held back, and gets ready for a new signal.
VOXSPAN_API voxspan_status voxspan_denoiser_flush(voxspan_denoiser* denoiser, voxspan_samples** output,
                                                  voxspan_error* error);

#ifdef __cplusplus
}
#endif
