#include "voxspan/denoise.hpp"

#include <algorithm>
#include <cfloat>

#include "c/boundary.hpp"

namespace voxspan::c {
namespace {

/// The caller's view of samples, with the samples behind it.
struct OwnedSamples : voxspan_samples {
    explicit OwnedSamples(const std::vector<double>& found) : source(found.size()) {
        // A peak can grow a little, and the input's may have been the largest float.
        const auto narrowed = [](double sample) { return float(std::clamp<double>(sample, -FLT_MAX, FLT_MAX)); };
        std::transform(found.begin(), found.end(), source.begin(), narrowed);
        items = entries_of(source);
        count = source.size();
    }

    std::vector<float> source;
};

}  // namespace
}  // namespace voxspan::c

using namespace voxspan::c;

struct voxspan_denoiser {
    voxspan::Denoiser core;
    voxspan::Execution execution;
};

void voxspan_samples_free(voxspan_samples* samples) { delete static_cast<OwnedSamples*>(samples); }

voxspan_denoise_options voxspan_denoise_defaults() {
    const voxspan::DenoiseOptions options;
    return {options.strength, options.channels, nullptr, 0, 0};
}

voxspan_status voxspan_denoiser_new(size_t sample_rate, const voxspan_denoise_options* options,
                                    voxspan_denoiser** denoiser, voxspan_error* error) {
    return produce(denoiser, "denoiser", error, [&] {
        const voxspan_denoise_options given = options ? *options : voxspan_denoise_defaults();
        const std::vector<double> noise = widened(checked_samples(given.noise, given.noise_count, "noise"));
        return new voxspan_denoiser{voxspan::Denoiser(sample_rate, {given.strength, given.channels, noise}),
                                    {given.threads, {}}};
    });
}

void voxspan_denoiser_free(voxspan_denoiser* denoiser) { delete denoiser; }

size_t voxspan_denoiser_latency(const voxspan_denoiser* denoiser) { return denoiser ? denoiser->core.latency() : 0; }

voxspan_status voxspan_denoiser_push(voxspan_denoiser* denoiser, const float* samples, size_t count,
                                     voxspan_samples** output, voxspan_error* error) {
    return produce(output, "output", error, [&] {
        auto& [core, execution] = *not_null(denoiser, "denoiser");
        std::vector<double> finished;
        core.push(widened(checked_samples(samples, count)), finished, execution);
        return new OwnedSamples(finished);
    });
}

voxspan_status voxspan_denoiser_flush(voxspan_denoiser* denoiser, voxspan_samples** output, voxspan_error* error) {
    return produce(output, "output", error, [&] {
        std::vector<double> finished;
        not_null(denoiser, "denoiser")->core.flush(finished);
        return new OwnedSamples(finished);
    });
}
