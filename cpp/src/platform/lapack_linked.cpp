// Backs the LAPACK table with the library that the program is linked against.

#include <cstddef>

#include "platform/lapack.hpp"

// Fortran takes the length of each character argument after all the others.
extern "C" {
void dgesvd_(char*, char*, int*, int*, double*, int*, double*, double*, int*, double*, int*, double*, int*, int*,
             std::size_t, std::size_t);
void dgesdd_(char*, int*, int*, double*, int*, double*, double*, int*, double*, int*, double*, int*, int*, int*,
             std::size_t);
void dsyevd_(char*, char*, int*, double*, int*, double*, double*, int*, int*, int*, int*, std::size_t, std::size_t);
void dgeev_(char*, char*, int*, double*, int*, double*, double*, double*, int*, double*, int*, double*, int*, int*,
            std::size_t, std::size_t);
void dpotrf_(char*, int*, double*, int*, int*, std::size_t);
void dgelsy_(int*, int*, int*, double*, int*, double*, int*, int*, double*, int*, double*, int*, int*);
}

namespace voxspan::lapack {

const Routines& routines() {
    static const Routines table{
        [](auto... arguments) { dgesvd_(arguments..., 1, 1); }, [](auto... arguments) { dgesdd_(arguments..., 1); },
        [](auto... arguments) { dsyevd_(arguments..., 1, 1); }, [](auto... arguments) { dgeev_(arguments..., 1, 1); },
        [](auto... arguments) { dpotrf_(arguments..., 1); },    dgelsy_,
    };
    return table;
}

}  // namespace voxspan::lapack
