#include <algorithm>
#include <cstdlib>

#include "support.hpp"

namespace voxspan::testing {
namespace {

TEST_SUITE_BEGIN("platform");

TEST_CASE("the instruction set is the one that is expected or asked for, or else the widest") {
    const auto sets = instruction_sets();
    const char* expected = std::getenv("VOXSPAN_EXPECTED_SIMD");
    if (!expected) expected = std::getenv("VOXSPAN_SIMD");
    CHECK(std::string(sets.front()) == "baseline");
    CHECK(std::string(instruction_set()) == std::string(expected ? expected : sets.back()));
    CHECK(usable_cores() >= 1);
}

TEST_CASE("a matrix is stored row after row, and must be rectangular") {
    const Samples values{1, 2, 3, 4, 5, 6};
    const Matrix written{{1, 2, 3}, {4, 5, 6}};
    CHECK(written.rows() == 2);
    CHECK(written(1, 0) == 4);
    CHECK(gap(entries(written), values) == 0);
    CHECK(Matrix(values, 2)(2, 0) == 5);
    CHECK_REFUSED("whole rows", Matrix(values, 4));
    CHECK_REFUSED("whole rows", Matrix(values, 0));
    CHECK_REFUSED("equally long", Matrix{{1, 2}, {3}});
}

TEST_CASE("a slice ends where its span does") {
    const Samples values{1, 2, 3};
    CHECK(gap(Signal(values).slice(1, 5), Samples{2, 3}) == 0);
    CHECK(Signal(values).slice(4).empty());
}

TEST_SUITE_END();

}  // namespace
}  // namespace voxspan::testing
