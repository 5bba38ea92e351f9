# The library, its headers, and the files for find_package and pkg-config. The installed tree may be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS voxspan EXPORT voxspan INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/voxspan TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/voxspan)
# A shared library remembers where its LAPACK is, if that is not a system folder.
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
    set_target_properties(voxspan PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/voxspan)
get_target_property(library_type voxspan TYPE)
install(EXPORT voxspan NAMESPACE voxspan:: FILE voxspan-targets.cmake DESTINATION ${package_folder})
configure_file(${CMAKE_CURRENT_LIST_DIR}/voxspan-config.cmake.in voxspan-config.cmake @ONLY)
write_basic_package_version_file(voxspan-config-version.cmake VERSION ${VOXSPAN_VERSION} COMPATIBILITY SameMinorVersion)
install(
    FILES ${CMAKE_CURRENT_BINARY_DIR}/voxspan-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/voxspan-config-version.cmake
    DESTINATION ${package_folder}
)

# A static library needs its dependencies on every link line, with or without `pkg-config --static`.
if(library_type STREQUAL "STATIC_LIBRARY")
    set(dependencies ${LAPACK_LINKER_FLAGS} ${LAPACK_LIBRARIES} ${CMAKE_THREAD_LIBS_INIT} ${cxx_runtime})
    list(REMOVE_DUPLICATES dependencies)
    list(TRANSFORM dependencies REPLACE "^([^-/].*)$" "-l\\1")
    list(TRANSFORM dependencies REPLACE "^(/.*)/lib([^/]+)\\.(so|dylib)$" "-L\\1 -l\\2")
    list(TRANSFORM dependencies REPLACE "^/.*/([^/]+)\\.framework$" "-framework \\1")
    list(JOIN dependencies " " dependencies)
endif()
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/voxspan.pc.in voxspan.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/voxspan.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
