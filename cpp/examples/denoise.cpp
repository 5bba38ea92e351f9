// Writes a copy of a recording without its background noise, a block at a time, as a WAV file of floats.

#include <cstdio>
#include <filesystem>
#include <sndfile.hh>
#include <stdexcept>
#include <voxspan/denoise.hpp>

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("usage: denoise AUDIO NEW.wav");
    if (std::filesystem::exists(argv[2])) throw std::invalid_argument(std::string(argv[2]) + " exists already");
    SndfileHandle in(argv[1]);
    if (in.error()) throw std::runtime_error(in.strError());

    voxspan::DenoiseOptions options;
    options.channels = in.channels();
    voxspan::Denoiser denoiser(in.samplerate(), options);

    SndfileHandle out(argv[2], SFM_WRITE, SF_FORMAT_RF64 | SF_FORMAT_FLOAT, in.channels(), in.samplerate());
    out.command(SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);  // a plain WAV file, unless it passes 4 GiB
    std::vector<double> block(8192 * options.channels), clean;
    for (std::size_t count = 1; count > 0; clean.clear()) {
        count = in.read(block.data(), block.size());
        if (in.error()) throw std::runtime_error(in.strError());
        count > 0 ? denoiser.push({block.data(), count}, clean) : denoiser.flush(clean);
        if (out.write(clean.data(), clean.size()) != sf_count_t(clean.size())) throw std::runtime_error(out.strError());
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
