#pragma once

// Marks what the shared library exports. CMake defines voxspan_EXPORTS only while it builds that library, so a program
// needs no definition of its own, and one that links the static library exports nothing of voxspan.
#ifdef voxspan_EXPORTS
#define VOXSPAN_API __attribute__((visibility("default")))
#else
#define VOXSPAN_API
#endif
