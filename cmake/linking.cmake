# How the library links in a plain CMake build: to the system's LAPACK, and into programs written in C.

if(BLA_SIZEOF_INTEGER EQUAL 8)
    message(FATAL_ERROR "voxspan needs a LAPACK with 32-bit integers, but BLA_SIZEOF_INTEGER is 8")
endif()
find_package(LAPACK REQUIRED)
target_link_libraries(voxspan PRIVATE LAPACK::LAPACK)
target_compile_definitions(voxspan PRIVATE VOXSPAN_VERSION="${VOXSPAN_VERSION}")

# Before 1.0, each minor version has an interface of its own.
string(REGEX MATCH "^[0-9]+\\.[0-9]+" interface_version ${VOXSPAN_VERSION})
set_target_properties(voxspan PROPERTIES VERSION ${VOXSPAN_VERSION} SOVERSION ${interface_version})

# What the C++ compiler links of its own accord, and a C compiler does not.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
list(REMOVE_DUPLICATES cxx_runtime)

if(BUILD_SHARED_LIBS)
    # Linking with -ffast-math adds start-up code that changes the arithmetic of any process that loads the library.
    target_link_options(voxspan PRIVATE -O3 -fno-fast-math)
    if(NOT APPLE)
        set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
        target_link_options(voxspan PRIVATE "LINKER:--version-script=${exports}")
        set_property(TARGET voxspan APPEND PROPERTY LINK_DEPENDS ${exports})
    endif()
else()
    foreach(library IN LISTS cxx_runtime)
        target_link_libraries(voxspan INTERFACE $<$<NOT:$<LINK_LANGUAGE:CXX>>:${library}>)
    endforeach()
endif()
