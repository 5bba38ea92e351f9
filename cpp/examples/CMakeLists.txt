# A project of its own, built against an installed voxspan:
#   cmake -S cpp/examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.20)
project(voxspan_examples LANGUAGES C CXX)

find_package(voxspan 0.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

foreach(source
    denoise.cpp
    fit.cpp
    formants.cpp
    spot.cpp
    spot_in_c.c
)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE voxspan::voxspan PkgConfig::sndfile)
endforeach()
