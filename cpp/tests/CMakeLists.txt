enable_language(C)
find_package(Threads REQUIRED)
# One header, so a cross build may use the host's copy.
find_path(VOXSPAN_DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# The tests spend their time in the library, so optimising them would only lengthen the build.
function(voxspan_add_test_code target)
    voxspan_configure(${target})
    target_compile_options(${target} PRIVATE -O0)
    target_compile_definitions(${target} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
    target_include_directories(${target} SYSTEM PRIVATE ${VOXSPAN_DOCTEST_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE voxspan::voxspan Threads::Threads)
endfunction()

add_library(voxspan_test_support OBJECT main.cpp support.cpp)
voxspan_add_test_code(voxspan_test_support)

# Each file is one suite of the same name.
set(suites
    denoising
    identification
    phonetics
    platform
    signal
    statespace
    subspace
    threads
    words
)
list(TRANSFORM suites APPEND .cpp OUTPUT_VARIABLE sources)
add_executable(voxspan_tests ${sources} $<TARGET_OBJECTS:voxspan_test_support>)
voxspan_add_test_code(voxspan_tests)
set_target_properties(voxspan_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
foreach(suite IN LISTS suites)
    add_test(NAME ${suite} COMMAND voxspan_tests --test-suite=${suite})
    set_tests_properties(${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

# A program of its own, because it replaces operator new and would blind the sanitizers to the others' mistakes.
add_executable(voxspan_allocation_tests allocation.cpp $<TARGET_OBJECTS:voxspan_test_support>)
voxspan_add_test_code(voxspan_allocation_tests)
add_test(NAME allocation COMMAND voxspan_allocation_tests)

add_executable(voxspan_c_tests c_interface.c)
voxspan_configure(voxspan_c_tests)
set_target_properties(voxspan_c_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_link_libraries(voxspan_c_tests PRIVATE voxspan::voxspan m)
add_test(NAME c_interface COMMAND voxspan_c_tests)
