#pragma once

#include <sndfile.hh>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

/// A WAV, FLAC or other file that libsndfile reads, as one channel: the average of all, with full scale at 1.
class AudioFile {
public:
    explicit AudioFile(const std::string& path) : file_(path) {
        if (file_.error()) throw std::runtime_error(path + ": " + file_.strError());
    }

    std::size_t rate() const { return file_.samplerate(); }

    /// The next samples, up to `count` of them; none at the end.
    std::vector<double> read(std::size_t count) {
        const std::size_t channels = file_.channels();
        std::vector<double> interleaved(count * channels);
        std::vector<double> x(file_.readf(interleaved.data(), count));
        if (file_.error()) throw std::runtime_error(file_.strError());
        for (std::size_t k = 0; k < x.size() * channels; ++k) x[k / channels] += interleaved[k] / channels;
        return x;
    }

    std::vector<double> read_all() {
        std::vector<double> x;
        for (std::vector<double> block; !(block = read(65536)).empty();) x.insert(x.end(), block.begin(), block.end());
        return x;
    }

private:
    SndfileHandle file_;
};
