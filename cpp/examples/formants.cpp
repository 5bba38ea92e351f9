// Prints F1 to F3 of a recording as CSV, with nan in the pauses.

#include <cstdio>
#include <voxspan/formants.hpp>

#include "audio_file.hpp"

int main(int argc, char** argv) try {
    if (argc != 2) throw std::invalid_argument("usage: formants AUDIO");
    AudioFile audio(argv[1]);
    const voxspan::FormantTrack track = voxspan::formants(audio.read_all(), audio.rate());

    std::puts("time,voiced,f1,f2,f3");
    for (std::size_t t = 0; t < track.times.size(); ++t) {
        const auto hertz = track.frequencies.row(t);
        std::printf("%.4f,%d,%.2f,%.2f,%.2f\n", track.times[t], track.voiced[t], hertz[0], hertz[1], hertz[2]);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
