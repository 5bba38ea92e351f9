// VOXSPAN_API marks what the shared library exports, and VOXSPAN_HIDDEN keeps back a private class inside such a class.
//
// CMake defines voxspan_EXPORTS only while it builds that library. So a program needs no definition of its own, and one
// that links the static library exports nothing of voxspan.
#pragma once

#ifdef voxspan_EXPORTS
#define VOXSPAN_API __attribute__((visibility("default")))
#define VOXSPAN_HIDDEN __attribute__((visibility("hidden")))
#else
#define VOXSPAN_API
#define VOXSPAN_HIDDEN
#endif
