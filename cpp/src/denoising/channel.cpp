#include "denoising/channel.hpp"

#include <algorithm>
#include <memory>

#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"

namespace voxspan::denoising {
namespace {

/// Frames for one task. With their context they fill whole vectors, and their tables fit the second-level cache.
constexpr std::size_t piece_hops = 48;
constexpr std::size_t context_rows = 2 * Denoising::context;

/// Memory that a kernel fills and a follow-up reads.
template <class T>
std::shared_ptr<T[]> uninitialised(std::size_t size) {
    return std::shared_ptr<T[]>(new T[size]);
}

}  // namespace

Channel::Channel(const Layout& layout, NoiseTracker tracker)
    : held_(lag * layout.hop()),
      tracker_(std::move(tracker)),
      input_(held_),
      centred_(held_),
      overlap_(layout.length() - layout.hop()),
      whitened_(context_rows * layout.transform().row) {}

void Channel::append(const double* x, std::size_t count, std::size_t stride) {
    const std::size_t before = input_.size();
    input_.resize(before + count);
    for (std::size_t i = 0; i < count; ++i) input_[before + i] = x[i * stride];
}

/// The tracker and the overlap must see the pieces in order, and the rest may run at once. So a task analyses one piece
/// and separates an earlier one. Each thread holds one task, so the piece `threads` before it has been whitened.
void Channel::advance(const Layout& layout, std::size_t hops, std::size_t heard, float strength, const Sink& sink,
                      const Execution& execution) {
    const std::size_t hop = layout.hop(), row = layout.transform().row, count = pieces(hops, piece_hops);
    const std::size_t threads = threads_for(count, execution);
    const auto piece = [&](std::size_t index) {
        return Piece{index * piece_hops, std::min(piece_hops, hops - index * piece_hops)};
    };
    centre(hop, hops, heard);
    whitened_.resize((context_rows + hops) * row);
    parallel_for_ordered(count + threads, {threads, execution.checkpoint}, [&](std::size_t index, const Execution&) {
        FollowUp whiten = index < count ? analyse(layout, piece(index), heard) : [] {};
        FollowUp subtract = index >= threads ? separate(layout, piece(index - threads), strength, sink) : [] {};
        return [whiten = std::move(whiten), subtract = std::move(subtract)] {
            whiten();
            subtract();
        };
    });
    input_.erase(input_.begin(), input_.begin() + hops * hop);
    centred_.erase(centred_.begin(), centred_.begin() + hops * hop);
    whitened_.erase(whitened_.begin(), whitened_.begin() + hops * row);
}

void Channel::visit(Archive& archive) {
    const std::size_t overlap = overlap_.size(), whitened = whitened_.size();
    archive(offset_, tracker_, input_, centred_, overlap_, whitened_);
    archive.expect(input_.size() >= held_ && centred_.size() == held_ && overlap_.size() == overlap &&
                   whitened_.size() == whitened);
}

void Channel::centre(std::size_t hop, std::size_t hops, std::size_t heard) {
    centred_.resize(held_ + hops * hop);
    const Signal fresh = Signal(input_).slice(held_, std::min(hops * hop, heard));
    for (std::size_t first = 0; first < fresh.size(); first += hop)
        offset_.subtract(fresh.slice(first, hop), &centred_[held_ + first]);
}

/// Transforms the frames that a piece completes. The follow-up has the tracker whiten them.
Channel::FollowUp Channel::analyse(const Layout& layout, Piece piece, std::size_t heard) {
    const Denoising::Transform transform = layout.transform();
    const std::size_t row = transform.row, newest = lag + 1 - Denoising::hops_a_frame;
    const auto powers = uninitialised<double>(piece.count * row);
    std::array<float, piece_hops> voicing{};
    dispatch<Denoising>().analyse(layout.frames(centred_, newest + piece.first, piece.count), transform, powers.get(),
                                  voicing.data());
    return [this, &layout, piece, heard, row, powers, voicing] {
        for (std::size_t t = 0; t < piece.count; ++t) {
            const std::size_t frame = piece.first + t;
            tracker_.push(layout, &powers[t * row], voicing[t], frame * layout.hop() <= heard,
                          &whitened_[(context_rows + frame) * row]);
        }
    };
}

/// Finds the noise in a piece's frames. The follow-up adds them up in order, so that neither chunks nor threads change
/// the rounding, and takes the sum from the input.
Channel::FollowUp Channel::separate(const Layout& layout, Piece piece, float strength, const Sink& sink) {
    const Denoising::Transform transform = layout.transform();
    const std::size_t hop = layout.hop(), length = layout.length();
    const auto removed = uninitialised<double>(piece.count * length);
    dispatch<Denoising>().separate(layout.frames(centred_, piece.first, piece.count),
                                   &whitened_[piece.first * transform.row], transform, strength, removed.get());
    return [this, &sink, piece, hop, length, removed] {
        const double* earlier = overlap_.data();
        for (std::size_t t = 0; t < piece.count; ++t) {
            double* frame = &removed[t * length];
            for (std::size_t i = 0; i < length - hop; ++i) frame[i] += earlier[i];
            const std::size_t start = (piece.first + t) * hop;
            for (std::size_t i = 0; i < hop; ++i) frame[i] = input_[start + i] - frame[i];
            sink(start, Signal(frame, hop));
            earlier = frame + hop;
        }
        std::copy_n(earlier, length - hop, overlap_.begin());
    };
}

}  // namespace voxspan::denoising
