# The extension takes the objects themselves. Ninja would otherwise put off the bindings until the archive is made.
if(VOXSPAN_PYTHON)
    set(library_kind OBJECT)
    set(kernel_scope INTERFACE)
else()
    set(library_kind "")
    set(kernel_scope PRIVATE)
endif()

add_library(voxspan ${library_kind}
    src/denoising/channel.cpp
    src/denoising/denoiser.cpp
    src/denoising/layout.cpp
    src/denoising/noise_tracker.cpp
    src/phonetics/background.cpp
    src/phonetics/block_stream.cpp
    src/phonetics/candidates.cpp
    src/phonetics/decoding.cpp
    src/phonetics/formants.cpp
    src/phonetics/frames.cpp
    src/phonetics/harmonics.cpp
    src/phonetics/hypotheses.cpp
    src/phonetics/networks.cpp
    src/phonetics/paper.cpp
    src/phonetics/pitch.cpp
    src/phonetics/pitch_path.cpp
    src/phonetics/pooled.cpp
    src/phonetics/prior.cpp
    src/phonetics/time_grid.cpp
    src/phonetics/viterbi.cpp
    src/phonetics/voice.cpp
    src/platform/files.cpp
    src/platform/instruction_set.cpp
    src/platform/lapack.cpp
    src/platform/parallel.cpp
    src/signal/checks.cpp
    src/signal/downmix.cpp
    src/signal/kinship.cpp
    src/signal/resample.cpp
    src/statespace/algebra.cpp
    src/statespace/arma.cpp
    src/statespace/checks.cpp
    src/statespace/em.cpp
    src/statespace/expectation.cpp
    src/statespace/factors.cpp
    src/statespace/frames.cpp
    src/statespace/hankel.cpp
    src/statespace/identify.cpp
    src/statespace/imputation.cpp
    src/statespace/inference.cpp
    src/statespace/model.cpp
    src/statespace/opening.cpp
    src/statespace/poles.cpp
    src/statespace/recursions.cpp
    src/statespace/standardized.cpp
    src/statespace/starts.cpp
    src/subspace/classifier.cpp
    src/subspace/decomposition.cpp
    src/subspace/framing.cpp
    src/subspace/linker.cpp
    src/subspace/stream.cpp
    src/subspace/trajectories.cpp
    src/words/activity.cpp
    src/words/advice.cpp
    src/words/bands.cpp
    src/words/beeps.cpp
    src/words/conditioning.cpp
    src/words/confidence.cpp
    src/words/embedder.cpp
    src/words/endpoints.cpp
    src/words/features.cpp
    src/words/front_end.cpp
    src/words/judge.cpp
    src/words/listener.cpp
    src/words/matcher.cpp
    src/words/phrases.cpp
    src/words/ranking.cpp
    src/words/recent_past.cpp
    src/words/recognizer.cpp
    src/words/scanner.cpp
    src/words/spectrum_stream.cpp
    src/words/spotter.cpp
    src/words/step_stream.cpp
    src/words/utterance.cpp
    src/words/vox_format.cpp
    src/words/warper.cpp
)
add_library(voxspan::voxspan ALIAS voxspan)
voxspan_configure(voxspan)
target_compile_features(voxspan INTERFACE cxx_std_17)
target_include_directories(voxspan PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE . src)

# The networks' weights are compiled in, as little-endian words.
foreach(weights words/fitted/embedding phonetics/fitted/formants phonetics/fitted/pitch)
    cmake_path(GET weights STEM name)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${weights}.bin)
    file(READ src/${weights}.bin digits HEX)
    string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" literals ${digits})
    file(GENERATE OUTPUT generated/${name}_weights.inc CONTENT "${literals}")
endforeach()
target_include_directories(voxspan PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The kernels count on inlining and unrolling, and a parent's debug build should still keep up with a microphone.
if(VOXSPAN_OPTIMIZE)
    set(optimization -O3)
endif()
target_compile_options(voxspan PRIVATE ${optimization})

find_package(Threads REQUIRED)
target_link_libraries(voxspan PRIVATE Threads::Threads)

# Only the extension runs the experiments and the trials. It takes its LAPACK table from SciPy, and has no use for the C interface.
if(VOXSPAN_PYTHON)
    target_sources(voxspan PRIVATE src/experiments/sweep.cpp src/experiments/warping.cpp src/words/trials.cpp)
else()
    target_sources(voxspan PRIVATE
        src/c/boundary.cpp
        src/c/denoising.cpp
        src/c/formants.cpp
        src/c/pitch.cpp
        src/c/words.cpp
        src/platform/lapack_linked.cpp
    )
    include(${PROJECT_SOURCE_DIR}/cmake/linking.cmake)
endif()
if(VOXSPAN_INSTALL)
    include(${PROJECT_SOURCE_DIR}/cmake/install.cmake)
endif()

# With CMAKE_UNITY_BUILD each folder is one translation unit, so file-local names need differ only within a folder.
set_target_properties(voxspan PROPERTIES UNITY_BUILD_MODE GROUP)
target_compile_options(voxspan PRIVATE $<$<BOOL:${CMAKE_UNITY_BUILD}>:-Wno-shadow>)
get_target_property(sources voxspan SOURCES)
foreach(source IN LISTS sources)
    string(REGEX REPLACE "^src/([^/]+)/.*" "\\1" folder ${source})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# Chunk sizes change no bit only if a multiply-add is fused in every copy of a loop, or in none. Clang's `fast` fuses
# only within a basic block, and GCC, when tuning for some processors, leaves a loop with a single sum unfused.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(kernel_options -ffp-contract=fast --param=avoid-fma-max-bits=0)
    # This keeps a correlation's sliding window in registers, and spills its sums to make room.
    list(APPEND kernel_options -fno-predictive-commoning)
else()
    set(kernel_options -ffp-contract=on)
endif()

# The same kernel sources, compiled once per instruction set.
function(voxspan_add_kernels instruction_set vector_bytes)
    set(target voxspan_kernels_${instruction_set})
    add_library(${target} OBJECT
        kernels/denoising/denoising.cpp
        kernels/linalg/product.cpp
        kernels/network/network.cpp
        kernels/phonetics/resonances.cpp
        kernels/signal/filtering.cpp
        kernels/statespace/frames.cpp
        kernels/statespace/kalman.cpp
        kernels/subspace/subspace.cpp
        kernels/words/log_subspace.cpp
        kernels/words/matching.cpp
        kernels/words/mel.cpp
        kernels/words/warping.cpp
    )
    voxspan_configure(${target})
    target_include_directories(${target} PRIVATE . include)
    target_compile_definitions(${target} PRIVATE VOXSPAN_ISA=${instruction_set} VOXSPAN_VECTOR_BYTES=${vector_bytes})
    target_compile_options(${target} PRIVATE ${optimization} ${kernel_options} ${ARGN})
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    target_sources(voxspan ${kernel_scope} $<TARGET_OBJECTS:${target}>)
endfunction()

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" VOXSPAN_X86_64)

if(VOXSPAN_X86_64 AND VOXSPAN_WIDEST_SIMD STREQUAL "native")
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -dM -E -x c++ /dev/null
                    OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
    if(macros MATCHES "__AVX512VL__")
        set(VOXSPAN_WIDEST_SIMD avx512)
    elseif(macros MATCHES "__AVX2__")
        set(VOXSPAN_WIDEST_SIMD avx2)
    else()
        set(VOXSPAN_WIDEST_SIMD baseline)
    endif()
endif()

# For tests: the compiler splits the vectors, so any processor can run the kernels at the width of AVX-512.
if(VOXSPAN_WIDE_BASELINE)
    voxspan_add_kernels(baseline 64 -Wno-psabi)
else()
    voxspan_add_kernels(baseline 16)
endif()
if(VOXSPAN_X86_64 AND NOT VOXSPAN_WIDEST_SIMD STREQUAL "baseline")
    voxspan_add_kernels(avx2 32 -mavx2 -mfma)
    target_compile_definitions(voxspan PRIVATE VOXSPAN_HAS_AVX2)
endif()
if(VOXSPAN_X86_64 AND VOXSPAN_WIDEST_SIMD STREQUAL "avx512")
    voxspan_add_kernels(avx512 64 -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
    target_compile_definitions(voxspan PRIVATE VOXSPAN_HAS_AVX512)
endif()
