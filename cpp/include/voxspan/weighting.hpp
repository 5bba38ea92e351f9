#pragma once

namespace voxspan {

/// Whose singular value decomposition subspace identification takes.
enum class Weighting {
    unweighted,  ///< the future outputs, projected on the past ones
    principal,   ///< the covariance of the future with the past
    canonical,   ///< that covariance after whitening both; the singular values are the canonical correlations
};

}  // namespace voxspan
