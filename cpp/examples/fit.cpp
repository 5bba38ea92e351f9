// Fits a state-space model to a recording by EM, and prints its modes as CSV.

#include <cstdio>
#include <sstream>
#include <voxspan/identification.hpp>

#include "audio_file.hpp"

int main(int argc, char** argv) try {
    voxspan::FitOptions options;
    if (argc != 3 || !(std::istringstream(argv[2]) >> options.order)) {
        throw std::invalid_argument("usage: fit AUDIO ORDER");
    }
    AudioFile audio(argv[1]);
    const std::vector<double> y = audio.read_all();
    voxspan::Trials trials;
    trials.series = {y};
    const voxspan::ModelFit fit = voxspan::fit_model(trials, options);

    std::puts("frequency,bandwidth,share");
    for (const voxspan::Mode& mode : voxspan::modes(fit.model, audio.rate())) {
        std::printf("%.2f,%.2f,%.3f\n", mode.frequency, mode.bandwidth, mode.share);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
