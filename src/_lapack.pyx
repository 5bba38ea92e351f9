"""The addresses of SciPy's LAPACK routines, by name. src/lapack.cpp fills the core's table from them."""

from scipy.linalg cimport cython_lapack


cdef int integer_bytes():
    """SciPy may be built with integers of 64 bits, which the casts below would hide. ilaver fills one with a version."""
    cdef unsigned char[8] major = b"\xff" * 8
    cdef long long minor, patch
    (<void (*)(void*, void*, void*) noexcept nogil><void*>cython_lapack.ilaver)(&major[0], &minor, &patch)
    return 4 if major[4] == 0xFF else 8


if integer_bytes() != sizeof(int):
    raise ImportError("voxspan needs a SciPy whose cython_lapack has 32-bit integers, as those from PyPI and conda-forge do")

addresses = {
    "dgesvd": <size_t><void*>cython_lapack.dgesvd,
    "dgesdd": <size_t><void*>cython_lapack.dgesdd,
    "dsyevd": <size_t><void*>cython_lapack.dsyevd,
    "dgeev": <size_t><void*>cython_lapack.dgeev,
    "dpotrf": <size_t><void*>cython_lapack.dpotrf,
    "dgelsy": <size_t><void*>cython_lapack.dgelsy,
}
