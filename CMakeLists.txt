cmake_minimum_required(VERSION 3.20)
project(voxspan LANGUAGES CXX)

option(VOXSPAN_PYTHON "Build the Python extension" OFF)
option(VOXSPAN_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
    message(FATAL_ERROR "voxspan needs GCC or Clang: its kernels are written in their vector extensions")
endif()

# Settings for our own targets. All are private, so none reaches a program that links the core.
function(voxspan_configure target)
    target_compile_features(${target} PRIVATE cxx_std_17)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno $<$<BOOL:${VOXSPAN_WERROR}>:-Werror>)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

add_subdirectory(cpp)
if(VOXSPAN_PYTHON)
    add_subdirectory(src)
endif()
