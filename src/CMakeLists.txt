enable_language(C)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_core NO_EXTRAS
    denoising.cpp
    experiments.cpp
    io.cpp
    lapack.cpp
    module.cpp
    phonetics.cpp
    signal.cpp
    statespace.cpp
    subspace.cpp
    training.cpp
    words.cpp
)
voxspan_configure(_core)
# Most of the time for each file would go on the same pybind11 templates.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Nothing here loops over samples, and optimising harder only lengthens the build.
target_compile_options(_core PRIVATE -O1)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/cpp/src ${PROJECT_SOURCE_DIR}/cpp)
target_link_libraries(_core PRIVATE voxspan::voxspan)

add_custom_command(
    OUTPUT _lapack.c
    COMMAND Python::Interpreter -m cython -3 --module-name voxspan._lapack
            ${CMAKE_CURRENT_SOURCE_DIR}/_lapack.pyx -o _lapack.c
    DEPENDS _lapack.pyx
    VERBATIM
)
python_add_library(_lapack MODULE WITH_SOABI _lapack.c)

install(TARGETS _core _lapack DESTINATION voxspan COMPONENT python)
