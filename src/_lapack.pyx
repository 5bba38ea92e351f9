"""The addresses of SciPy's LAPACK routines, by name. src/lapack.cpp fills the core's table from them."""

from scipy.linalg cimport cython_lapack

addresses = {
    "dgesvd": <size_t><void*>cython_lapack.dgesvd,
    "dgesdd": <size_t><void*>cython_lapack.dgesdd,
    "dsyevd": <size_t><void*>cython_lapack.dsyevd,
    "dgeev": <size_t><void*>cython_lapack.dgeev,
    "dpotrf": <size_t><void*>cython_lapack.dpotrf,
    "dgelsy": <size_t><void*>cython_lapack.dgelsy,
}
