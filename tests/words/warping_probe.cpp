// Lets test_embedding.py call the warper.
#include "kernels/words/warping.cpp"
#include "words/warper.cpp"

voxspan::kernels::InstructionSet voxspan::chosen_instruction_set() { return kernels::InstructionSet::baseline; }

/// @param query, example  (steps, 66), laid out as Step is
/// @param path            room for as many cells as both have steps; it is filled from the word's end
/// @return                the length of the path
extern "C" int warp(const voxspan::Step* query, int query_steps, const voxspan::Step* example, int example_steps,
                    int whole, float* cost, voxspan::Warper::Cell* path) {
    using namespace voxspan;
    Pattern pattern;
    pattern.assign({example, std::size_t(example_steps)});
    Warper warper;
    *cost = warper.align({query, std::size_t(query_steps)}, pattern, whole ? Reach::whole() : Reach::ending_from(0));
    warper.describe();
    std::copy(warper.path().begin(), warper.path().end(), path);
    return int(warper.path().size());
}
