// flags: -lcublas
// Every routine, in every precision.
#include "operands.cuh"

#include <cublas_v2.h>

static cublasHandle_t handle;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
constexpr auto lower = CUBLAS_FILL_MODE_LOWER, upper = CUBLAS_FILL_MODE_UPPER;
constexpr auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;
constexpr auto unit = CUBLAS_DIAG_UNIT, stored = CUBLAS_DIAG_NON_UNIT;

#define RESULT(result, function, ...)                                                              \
    (printf("%s -> %d:", #function, int(function(handle, __VA_ARGS__, &result))),                  \
     printf(" %.5g\n", weigh(result)))

#define OPERANDS(Element, Real)                                                                    \
    Array<Element> a(1), b(2), c(3), x(4), y(5), regular(6, 0.25);                                 \
    for (int i = 0; i < 2 * MEMBER; i++)                                                           \
        if (i % MEMBER % 9 == 0) regular.initial[i] = number<Element>(4);                          \
    regular.restore();                                                                             \
    Array<int> pivots(7), infos(8);                                                                \
    Element alpha = number<Element>(2, 1), beta = number<Element>(-1, 2), zero = {}, dot;          \
    Real half = 0.5, three = 3, norm;                                                              \
    int index, info;                                                                               \
    int64_t wide_index = -1

#define ANY(P, p, Norm)                                                                            \
    RESULT(index, cublasI##p##amax, 9, x, 2);                                                      \
    RESULT(index, cublasI##p##amin, 9, x, 1);                                                      \
    RESULT(index, cublasI##p##amax, 9, x, -1);                                                     \
    RESULT(wide_index, cublasI##p##amax_64, 9, y, 1);                                              \
    RESULT(norm, cublas##Norm##asum, 9, x, 3);                                                     \
    RESULT(norm, cublas##Norm##nrm2, 90, x, 1);                                                    \
    RESULT(norm, cublas##Norm##nrm2, 0, x, 1);                                                     \
    EXACTLY(y, cublas##P##axpy, 9, &alpha, x, -2, y, 3);                                           \
    EXACTLY(y, cublas##P##copy, 9, x, 1, y, -2);                                                   \
    EXACTLY(x, cublas##P##scal, 9, &alpha, x, 2);                                                  \
    EXACTLY(x, cublas##P##swap, 9, x, 1, x + 20, 2);                                               \
    EXACTLY(x, cublas##P##rot, 9, x, 1, x + 20, 2, &half, &beta);                                  \
    EXACTLY(y, cublas##P##gemv, N, 5, 4, &alpha, a, 8, x, 1, &beta, y, 2);                         \
    EXACTLY(y, cublas##P##gemv, C, 5, 4, &alpha, a, 8, x, -1, &beta, y, 1);                        \
    EXACTLY(y, cublas##P##gemvBatched, T, 5, 4, &alpha, a.list, 8, x.list, 1, &beta, y.list, 1,    \
            2);                                                                                    \
    EXACTLY(y, cublas##P##gemvStridedBatched, N, 5, 4, &alpha, a, 8, 40, x, 1, 0, &beta, y, 1, 7,  \
            3);                                                                                    \
    EXACTLY(y, cublas##P##gbmv, N, 6, 5, 1, 2, &alpha, a, 8, x, 1, &beta, y, 1);                   \
    EXACTLY(y, cublas##P##symv, upper, 5, &alpha, a, 8, x, 1, &beta, y, 1);                        \
    EXACTLY(a, cublas##P##syr, lower, 5, &alpha, x, 1, a, 8);                                      \
    EXACTLY(x, cublas##P##trmv, upper, T, stored, 5, a, 8, x, 1);                                  \
    EXACTLY(x, cublas##P##tbmv, lower, N, stored, 5, 2, a, 8, x, 1);                               \
    EXACTLY(x, cublas##P##tpmv, lower, C, unit, 5, a, x, 2);                                       \
    EXACTLY(x, cublas##P##trsv, lower, N, stored, 4, regular, 8, x, 1);                            \
    EXACTLY(x, cublas##P##tbsv, upper, N, unit, 4, 2, a, 8, x, 1);                                 \
    EXACTLY(x, cublas##P##tpsv, upper, T, unit, 4, a, x, 1);                                       \
    EXACTLY(c, cublas##P##gemm, N, N, 5, 4, 3, &alpha, a, 8, b, 7, &beta, c, 6);                   \
    EXACTLY(c, cublas##P##gemm_64, C, T, 5, 4, 3, &alpha, a, 8, b, 7, &zero, c, 6);                \
    EXACTLY(c, cublas##P##gemm_v2, N, N, 5, 4, 0, &alpha, a, 8, b, 7, &beta, c, 6);                \
    EXACTLY(c, cublas##P##gemmBatched, T, N, 5, 4, 3, &alpha, a.list, 8, b.list, 7, &beta, c.list, \
            6, 2);                                                                                 \
    EXACTLY(c, cublas##P##gemmStridedBatched, N, T, 5, 4, 3, &alpha, a, 8, 30, b, 7, 0, &beta, c,  \
            6, 25, 3);                                                                             \
    EXACTLY(c, cublas##P##symm, right, upper, 5, 4, &alpha, a, 8, b, 7, &beta, c, 6);              \
    EXACTLY(c, cublas##P##syrk, lower, T, 5, 3, &alpha, a, 8, &beta, c, 6);                        \
    EXACTLY(c, cublas##P##syr2k, upper, N, 5, 3, &alpha, a, 8, b, 7, &beta, c, 6);                 \
    EXACTLY(b, cublas##P##trsm, left, upper, N, stored, 4, 3, &alpha, regular, 8, b, 7);           \
    EXACTLY(b, cublas##P##trsmBatched, right, lower, C, unit, 4, 3, &alpha, a.list, 8, b.list, 7,  \
            2);                                                                                    \
    EXACTLY(c, cublas##P##trmm, left, lower, T, stored, 5, 4, &alpha, a, 8, b, 7, c, 6);           \
    EXACTLY(c, cublas##P##geam, C, N, 35, 9, &alpha, a, 10, &beta, b, 36, c, 37);                  \
    EXACTLY(c, cublas##P##geam, T, N, 5, 4, &alpha, a, 8, &zero, nullptr, 7, c, 6);                \
    EXACTLY(c, cublas##P##dgmm, left, 5, 4, a, 8, x, 2, c, 6);                                     \
    EXACTLY(c, cublas##P##dgmm, right, 5, 4, a, 8, x, -1, c, 6);                                   \
    for (int *order : {pivots.data, (int *)nullptr}) {                                             \
        ROUGHLY(3, regular, cublas##P##getrfBatched, 4, regular.list, 8, order, infos, 2);         \
        cublas##P##getrfBatched(handle, 4, regular.list, 8, order, infos, 2);                      \
        ROUGHLY(3, b, cublas##P##getrsBatched, T, 4, 3, regular.list, 8, order, b.list, 7, &info,  \
                2);                                                                                \
        ROUGHLY(4, c, cublas##P##getriBatched, 4, regular.list, 8, order, c.list, 6, infos, 2);    \
        regular.restore();                                                                         \
    }                                                                                              \
    cudaMemset(regular + 8, 0, 3 * sizeof zero);                                                   \
    EXACTLY(infos, cublas##P##getrfBatched, 3, regular.list, 8, pivots, infos, 2);                 \
    regular.restore();                                                                             \
    ROUGHLY(3, c, cublas##P##gelsBatched, N, 4, 4, 2, regular.list, 8, c.list, 6, &info, infos, 2)

#define PAIRS(P, form)                                                                             \
    RESULT(dot, cublas##P##dot##form, 9, x, 1, y, -2);                                             \
    EXACTLY(a, cublas##P##ger##form, 5, 4, &alpha, x, 1, y, 2, a, 8)

#define SELF_ADJOINT(Full, Band, Packed)                                                           \
    EXACTLY(a, cublas##Full##r2, upper, 5, &alpha, x, 1, y, 1, a, 8);                              \
    EXACTLY(y, cublas##Band##mv, lower, 5, 2, &alpha, a, 8, x, 1, &beta, y, 1);                    \
    EXACTLY(y, cublas##Packed##mv, upper, 5, &alpha, a, x, 1, &beta, y, 1);                        \
    EXACTLY(a, cublas##Packed##r, lower, 5, &three, x, 1, a);                                      \
    EXACTLY(a, cublas##Packed##r2, upper, 5, &alpha, x, 1, y, 1, a)

#define REAL(Real, P, p)                                                                           \
    {                                                                                              \
        OPERANDS(Real, Real);                                                                      \
        ANY(P, p, P);                                                                              \
        PAIRS(P, );                                                                                \
        SELF_ADJOINT(P##sy, P##sb, P##sp);                                                         \
        Real rotation[] = {-1, 2, 3, 4, 5};                                                        \
        EXACTLY(x, cublas##P##rotm, 9, x, 1, x + 20, 1, rotation);                                 \
    }

#define COMPLEX(Element, Real, P, p, Norm, Mixed)                                                  \
    {                                                                                              \
        OPERANDS(Element, Real);                                                                   \
        ANY(P, p, Norm);                                                                           \
        PAIRS(P, u);                                                                               \
        PAIRS(P, c);                                                                               \
        SELF_ADJOINT(P##he, P##hb, P##hp);                                                         \
        EXACTLY(x, cublas##Mixed##scal, 9, &three, x, 1);                                          \
        EXACTLY(x, cublas##Mixed##rot, 9, x, 1, x + 20, 1, &half, &three);                         \
        EXACTLY(y, cublas##P##hemv, lower, 5, &alpha, a, 8, x, 1, &beta, y, 1);                    \
        EXACTLY(a, cublas##P##her, upper, 5, &three, x, 1, a, 8);                                  \
        EXACTLY(c, cublas##P##hemm, left, lower, 5, 4, &alpha, a, 8, b, 7, &beta, c, 6);           \
        EXACTLY(c, cublas##P##herk, upper, C, 5, 3, &three, a, 8, &half, c, 6);                    \
        EXACTLY(c, cublas##P##her2k, lower, N, 5, 3, &alpha, a, 8, b, 7, &half, c, 6);             \
        EXACTLY(c, cublas##P##gemm3m, N, C, 5, 4, 3, &alpha, a, 8, b, 7, &beta, c, 6);             \
    }

int main() {
    STATUS(cublasCreate(&handle));
    REAL(float, S, s)
    REAL(double, D, d)
    COMPLEX(cuComplex, float, C, c, Sc, Cs)
    COMPLEX(cuDoubleComplex, double, Z, z, Dz, Zd)
    STATUS(cublasDestroy(handle));
}
