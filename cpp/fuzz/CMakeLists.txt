# libFuzzer programs, under the address and undefined-behaviour sanitizers. docs/architecture.md says how to run them.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang" OR BUILD_SHARED_LIBS)
    message(FATAL_ERROR "VOXSPAN_FUZZERS needs Clang and a static library")
endif()

# The kernels hardly branch on data, so they give no feedback. Tracing comparisons would slow every loop over samples.
set(feedback -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
target_compile_options(voxspan PRIVATE ${feedback})

foreach(name c_interface streams vocabulary)
    add_executable(fuzz_${name} ${name}.cpp)
    voxspan_configure(fuzz_${name})
    target_include_directories(fuzz_${name} PRIVATE ../src)
    target_compile_options(fuzz_${name} PRIVATE ${feedback})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE voxspan::voxspan)
endforeach()
