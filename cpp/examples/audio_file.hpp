#pragma once

#include <sndfile.hh>
#include <voxspan/downmix.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

/// A WAV, FLAC or other file that libsndfile reads, as one channel, with full scale at 1.
class AudioFile {
public:
    explicit AudioFile(const std::string& path) : file_(opened(path)), mixer_(rate(), {channels()}) {}

    std::size_t rate() const { return file_.samplerate(); }

    /// The next samples, about `count` of them; none at the end.
    std::vector<double> read(std::size_t count) {
        std::vector<double> interleaved(count * channels()), x;
        for (std::size_t frames = count; x.empty() && frames > 0;) {
            frames = file_.readf(interleaved.data(), count);
            if (file_.error()) throw std::runtime_error(file_.strError());
            mixer_.push({interleaved.data(), frames * channels()}, x);
            if (frames == 0) mixer_.flush(x);
        }
        return x;
    }

    std::vector<double> read_all() {
        std::vector<double> x;
        for (std::vector<double> block; !(block = read(65536)).empty();) x.insert(x.end(), block.begin(), block.end());
        return x;
    }

private:
    static SndfileHandle opened(const std::string& path) {
        SndfileHandle file(path);
        if (file.error()) throw std::runtime_error(path + ": " + file.strError());
        return file;
    }

    std::size_t channels() const { return file_.channels(); }

    SndfileHandle file_;
    voxspan::Downmixer mixer_;
};
