#pragma once

#include "kernels/words/log_subspace.hpp"

namespace voxspan::kernels::words {

/// A view of a table with one column a frame. Rows are padded to whole vectors: at least to the next multiple of
/// max_lanes<float>.
template <class Float>
struct Columns {
    Float* entries;
    std::size_t count;
    std::size_t stride;  ///< from one row to the next
};

/// Comparing a query with an example: spectra become features, and features are aligned. Nothing here allocates.
struct Matching {
    static constexpr std::size_t cepstra = 18;
    /// Frames on each side that a delta reaches. Spectra must have this many more columns before and after.
    static constexpr std::size_t context = 3;
    /// Rows of a feature table: the cepstra, their deltas, and last the sum of the squares of both.
    static constexpr std::size_t feature_rows = 2 * cepstra + 1;
    /// A query frame moves on by 0 to this many example frames.
    static constexpr std::size_t longest_step = 3;

    /// Workspace is counted in rows of (frames + padding) floats: of the spectra for `embed`, of the example for
    /// `align`. To trace a path, `align` needs one more row for each query frame.
    static constexpr std::size_t padding = 2 * max_lanes<float>;
    static constexpr std::size_t embed_rows = cepstra;
    static constexpr std::size_t align_rows = 10;

    /// How a spectrum S is heard: as log((gain S + added) / background) in each band, so the background is at zero.
    struct Hearing {
        const float* gain;        ///< (bands)
        const float* added;       ///< (bands)
        const float* background;  ///< (bands)
        const float* transform;   ///< (cepstra, bands): from that logarithm to weighted cepstra
    };

    struct Query {
        Columns<const float> features;
        const float* weights;  ///< (frames), padded as a row: how much each frame counts
    };

    /// One query frame and the example frame that it is matched with.
    struct Pair {
        std::size_t query, example;
    };

    struct Alignment {
        float cost;          ///< against taking the whole query for background: the lower, the better the match
        std::size_t length;  ///< of the path, if one was asked for
    };

    void (*embed)(Columns<const float> spectra, const Hearing& hearing, float* workspace, Columns<float> features);

    /// The cheapest way to explain the query as background, then the example, then background.
    /// @param path  null, or room for one Pair a query frame; it is filled from the word's end to its start
    Alignment (*align)(const Query& query, Columns<const float> example, float* workspace, Pair* path);
};

}  // namespace voxspan::kernels::words
