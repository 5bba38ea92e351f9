# Someone else's project, in one LANGUAGE, that takes voxspan in one WAY. With the way "none" it cannot be built, but
# shows the settings that voxspan must leave as they are.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES ${LANGUAGE} ${ALSO_ENABLED})
enable_testing()
get_filename_component(checkout ../../.. ABSOLUTE)

if(WAY STREQUAL "find_package")
    find_package(voxspan REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
    # FetchContent's folder, so that the compiler cache serves one way with the objects of the other.
    add_subdirectory(${checkout} _deps/voxspan-build)
elseif(WAY STREQUAL "FetchContent")
    include(FetchContent)
    FetchContent_Declare(voxspan SOURCE_DIR ${checkout})
    FetchContent_MakeAvailable(voxspan)
else()
    add_library(voxspan::voxspan INTERFACE IMPORTED)
endif()

# A flag that the check for leaks must find.
if(LEAK)
    set_property(TARGET voxspan::voxspan APPEND PROPERTY INTERFACE_COMPILE_OPTIONS ${LEAK})
endif()

if(LANGUAGE STREQUAL "C")
    add_executable(app ../c_interface.c)
    target_link_libraries(app PRIVATE m)
    # Its own tests look for NaN.
    target_compile_options(app PRIVATE -fno-finite-math-only)
else()
    add_executable(app main.cpp)
endif()
target_link_libraries(app PRIVATE voxspan::voxspan)
