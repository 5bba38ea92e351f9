// Prints the start, end, confidence and label of each enrolled word in a recording.

#include <iomanip>
#include <iostream>
#include <voxspan/spotter.hpp>

#include "audio_file.hpp"

static void print(const std::vector<voxspan::Match>& events) {
    for (const voxspan::Match& event : events) {
        std::cout << event.start << '\t' << event.end << '\t' << event.confidence << '\t';
        std::visit([](const auto& label) { std::cout << label << std::endl; }, *event.label);
    }
}

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("usage: spot WORDS.vox AUDIO");
    AudioFile audio(argv[2]);
    voxspan::Spotter spotter(voxspan::Recognizer::load(argv[1]), audio.rate());

    std::cout << std::fixed << std::setprecision(3);
    for (std::vector<double> chunk; !(chunk = audio.read(1024)).empty();) print(spotter.push(chunk));
    print(spotter.flush());
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
