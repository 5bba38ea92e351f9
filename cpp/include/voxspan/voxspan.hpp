// The whole C++ interface; voxspan.h is the C one.
//
// Bad input throws std::invalid_argument. Nothing is printed, and calls share no state that changes, so any number of
// threads may call the free functions at once. Each class says what it allows.
#pragma once

#include "voxspan/classifier.hpp"
#include "voxspan/denoise.hpp"
#include "voxspan/downmix.hpp"
#include "voxspan/execution.hpp"
#include "voxspan/features.hpp"
#include "voxspan/formants.hpp"
#include "voxspan/identification.hpp"
#include "voxspan/matrix.hpp"
#include "voxspan/pitch.hpp"
#include "voxspan/recognizer.hpp"
#include "voxspan/resample.hpp"
#include "voxspan/span.hpp"
#include "voxspan/spotter.hpp"
#include "voxspan/statespace.hpp"
#include "voxspan/subspace.hpp"
#include "voxspan/trajectories.hpp"
#include "voxspan/weighting.hpp"
