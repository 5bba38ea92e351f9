cmake_minimum_required(VERSION 3.20...4.0)
# The version is not given to project(), which would pass it on to a parent project that has none.
project(voxspan LANGUAGES CXX)
file(STRINGS pyproject.toml VOXSPAN_VERSION REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" VOXSPAN_VERSION "${VOXSPAN_VERSION}")

if(MSVC OR WIN32 OR NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    message(FATAL_ERROR "MSVC and Windows are not supported. voxspan needs GCC or Clang, in whose vector extensions "
                        "its kernels are written, and a POSIX system.")
endif()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" VOXSPAN_TOP_LEVEL)
if(VOXSPAN_TOP_LEVEL)
    option(BUILD_SHARED_LIBS "Build a shared library, not a static one" OFF)
    option(VOXSPAN_PYTHON "Build the Python extension" OFF)
    option(VOXSPAN_WERROR "Treat compiler warnings as errors" OFF)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
    endif()
endif()
option(VOXSPAN_INSTALL "Install the library, its headers and its package files" ${VOXSPAN_TOP_LEVEL})
option(VOXSPAN_TESTS "Build the C and C++ tests, which need doctest" OFF)
option(VOXSPAN_FUZZERS "Build the fuzzers, which need Clang, and put everything under sanitizers" OFF)
option(VOXSPAN_OPTIMIZE "Compile the library with -O3, whatever the build type" ON)
set(VOXSPAN_WIDEST_SIMD avx512 CACHE STRING
    "The widest x86-64 kernels to build: baseline, avx2, avx512, or native for the widest that this machine can run")
if(NOT VOXSPAN_WIDEST_SIMD MATCHES "^(baseline|avx2|avx512|native)$")
    message(FATAL_ERROR "VOXSPAN_WIDEST_SIMD must be baseline, avx2, avx512 or native, not '${VOXSPAN_WIDEST_SIMD}'")
endif()

# Settings for our own targets. All are private, so none reaches a program that links the core; and they follow a
# parent project's flags, so they undo those that would break it.
function(voxspan_configure target)
    # NaN marks missing data, and chunk sizes change no bit only if the arithmetic is done as it is written.
    target_compile_options(${target} PRIVATE -fexceptions -fno-fast-math -fno-math-errno -ffp-contract=off)
    if(VOXSPAN_TOP_LEVEL)
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${VOXSPAN_WERROR}>:-Werror>)
    else()
        target_compile_options(${target} PRIVATE -w)
    endif()
    set_target_properties(${target} PROPERTIES
        CXX_STANDARD 17
        CXX_STANDARD_REQUIRED ON
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON
        POSITION_INDEPENDENT_CODE ON
    )
endfunction()

# The extension holds the core, and the wheel holds nothing else of it.
if(VOXSPAN_PYTHON)
    set(VOXSPAN_INSTALL OFF)
endif()

if(VOXSPAN_FUZZERS)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS)
    add_link_options(${sanitizers})
endif()

# The bindings take the longest to compile, so they start first.
if(VOXSPAN_PYTHON)
    add_subdirectory(src)
endif()
add_subdirectory(cpp)
if(VOXSPAN_TESTS)
    enable_testing()
    add_subdirectory(cpp/tests)
endif()
if(VOXSPAN_FUZZERS)
    add_subdirectory(cpp/fuzz)
endif()
