// What the scripts in tools/training fit their numbers to. Only the Python extension has it.
#pragma once

#include "voxspan/matrix.hpp"
#include "voxspan/recognizer.hpp"
#include "words/embedder.hpp"

namespace voxspan {

struct WordTrials {
    /// A row for each step of a stream: its direction, certainty, pitch, voicing and loudness.
    static Matrix steps(Signal x, std::size_t sample_rate);

    /// A row for each word that is judged in a stream: its place among the words, its start and end in seconds, its
    /// log odds, and the clues.
    static Matrix spotting(const Recognizer& recognizer, Signal x);

    /// A row for each word, best first: its place among the words, its lead if it led at the first look or else 0, and
    /// the terms of the second and third looks.
    static Matrix ranking(const Recognizer& recognizer, Signal x);
};

}  // namespace voxspan
