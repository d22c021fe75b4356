// The types of the parameters in routines.h, given a routine's types of element, real number and
// index. An `_out` parameter is written, and a `_list` is a device array of pointers.
#ifndef __HEDDLE_BLAS_PARAMETERS_H__
#define __HEDDLE_BLAS_PARAMETERS_H__

#define __HEDDLE_BLAS_transa(Element, Real, Index) cublasOperation_t
#define __HEDDLE_BLAS_transb(Element, Real, Index) cublasOperation_t
#define __HEDDLE_BLAS_uplo(Element, Real, Index) cublasFillMode_t
#define __HEDDLE_BLAS_side(Element, Real, Index) cublasSideMode_t
#define __HEDDLE_BLAS_diag(Element, Real, Index) cublasDiagType_t
#define __HEDDLE_BLAS_m(Element, Real, Index) Index
#define __HEDDLE_BLAS_n(Element, Real, Index) Index
#define __HEDDLE_BLAS_k(Element, Real, Index) Index
#define __HEDDLE_BLAS_kl(Element, Real, Index) Index
#define __HEDDLE_BLAS_ku(Element, Real, Index) Index
#define __HEDDLE_BLAS_lda(Element, Real, Index) Index
#define __HEDDLE_BLAS_ldb(Element, Real, Index) Index
#define __HEDDLE_BLAS_ldc(Element, Real, Index) Index
#define __HEDDLE_BLAS_incx(Element, Real, Index) Index
#define __HEDDLE_BLAS_incy(Element, Real, Index) Index
#define __HEDDLE_BLAS_batch_count(Element, Real, Index) Index
#define __HEDDLE_BLAS_stride_a(Element, Real, Index) long long
#define __HEDDLE_BLAS_stride_b(Element, Real, Index) long long
#define __HEDDLE_BLAS_stride_c(Element, Real, Index) long long
#define __HEDDLE_BLAS_stride_x(Element, Real, Index) long long
#define __HEDDLE_BLAS_stride_y(Element, Real, Index) long long
#define __HEDDLE_BLAS_alpha(Element, Real, Index) const Element *
#define __HEDDLE_BLAS_beta(Element, Real, Index) const Element *
#define __HEDDLE_BLAS_a(Element, Real, Index) const Element *
#define __HEDDLE_BLAS_b(Element, Real, Index) const Element *
#define __HEDDLE_BLAS_x(Element, Real, Index) const Element *
#define __HEDDLE_BLAS_y(Element, Real, Index) const Element *
#define __HEDDLE_BLAS_sine(Element, Real, Index) const Element *
#define __HEDDLE_BLAS_rotation(Element, Real, Index) const Element *
#define __HEDDLE_BLAS_real_alpha(Element, Real, Index) const Real *
#define __HEDDLE_BLAS_real_beta(Element, Real, Index) const Real *
#define __HEDDLE_BLAS_cosine(Element, Real, Index) const Real *
#define __HEDDLE_BLAS_real_sine(Element, Real, Index) const Real *
#define __HEDDLE_BLAS_a_out(Element, Real, Index) Element *
#define __HEDDLE_BLAS_b_out(Element, Real, Index) Element *
#define __HEDDLE_BLAS_c_out(Element, Real, Index) Element *
#define __HEDDLE_BLAS_x_out(Element, Real, Index) Element *
#define __HEDDLE_BLAS_y_out(Element, Real, Index) Element *
#define __HEDDLE_BLAS_result(Element, Real, Index) Element *
#define __HEDDLE_BLAS_real_result(Element, Real, Index) Real *
#define __HEDDLE_BLAS_index_result(Element, Real, Index) Index *
#define __HEDDLE_BLAS_a_list(Element, Real, Index) const Element *const *
#define __HEDDLE_BLAS_b_list(Element, Real, Index) const Element *const *
#define __HEDDLE_BLAS_x_list(Element, Real, Index) const Element *const *
#define __HEDDLE_BLAS_a_list_out(Element, Real, Index) Element *const *
#define __HEDDLE_BLAS_b_list_out(Element, Real, Index) Element *const *
#define __HEDDLE_BLAS_c_list_out(Element, Real, Index) Element *const *
#define __HEDDLE_BLAS_y_list_out(Element, Real, Index) Element *const *
#define __HEDDLE_BLAS_pivots(Element, Real, Index) const int *
#define __HEDDLE_BLAS_pivots_out(Element, Real, Index) int *
#define __HEDDLE_BLAS_infos(Element, Real, Index) int *
#define __HEDDLE_BLAS_host_info(Element, Real, Index) int *
#define __HEDDLE_BLAS_a_type(Element, Real, Index) cudaDataType
#define __HEDDLE_BLAS_b_type(Element, Real, Index) cudaDataType
#define __HEDDLE_BLAS_c_type(Element, Real, Index) cudaDataType
#define __HEDDLE_BLAS_x_type(Element, Real, Index) cudaDataType
#define __HEDDLE_BLAS_y_type(Element, Real, Index) cudaDataType
#define __HEDDLE_BLAS_alpha_type(Element, Real, Index) cudaDataType
#define __HEDDLE_BLAS_result_type(Element, Real, Index) cudaDataType
#define __HEDDLE_BLAS_execution_type(Element, Real, Index) cudaDataType
#define __HEDDLE_BLAS_compute_type(Element, Real, Index) cublasComputeType_t
#define __HEDDLE_BLAS_algorithm(Element, Real, Index) cublasGemmAlgo_t

// Gives `, each(context, item)` for each of up to 22 items.
#define __HEDDLE_EACH(each, context, ...)                                                          \
    __HEDDLE_EACH_PICK(__VA_ARGS__, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7,   \
                       6, 5, 4, 3, 2, 1, 0)(each, context, __VA_ARGS__)
#define __HEDDLE_EACH_PICK(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16,  \
                           _17, _18, _19, _20, _21, _22, count, ...)                               \
    __HEDDLE_EACH_##count
#define __HEDDLE_EACH_1(f, c, item) , f(c, item)
#define __HEDDLE_EACH_2(f, c, item, ...) , f(c, item) __HEDDLE_EACH_1(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_3(f, c, item, ...) , f(c, item) __HEDDLE_EACH_2(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_4(f, c, item, ...) , f(c, item) __HEDDLE_EACH_3(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_5(f, c, item, ...) , f(c, item) __HEDDLE_EACH_4(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_6(f, c, item, ...) , f(c, item) __HEDDLE_EACH_5(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_7(f, c, item, ...) , f(c, item) __HEDDLE_EACH_6(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_8(f, c, item, ...) , f(c, item) __HEDDLE_EACH_7(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_9(f, c, item, ...) , f(c, item) __HEDDLE_EACH_8(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_10(f, c, item, ...) , f(c, item) __HEDDLE_EACH_9(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_11(f, c, item, ...) , f(c, item) __HEDDLE_EACH_10(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_12(f, c, item, ...) , f(c, item) __HEDDLE_EACH_11(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_13(f, c, item, ...) , f(c, item) __HEDDLE_EACH_12(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_14(f, c, item, ...) , f(c, item) __HEDDLE_EACH_13(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_15(f, c, item, ...) , f(c, item) __HEDDLE_EACH_14(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_16(f, c, item, ...) , f(c, item) __HEDDLE_EACH_15(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_17(f, c, item, ...) , f(c, item) __HEDDLE_EACH_16(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_18(f, c, item, ...) , f(c, item) __HEDDLE_EACH_17(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_19(f, c, item, ...) , f(c, item) __HEDDLE_EACH_18(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_20(f, c, item, ...) , f(c, item) __HEDDLE_EACH_19(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_21(f, c, item, ...) , f(c, item) __HEDDLE_EACH_20(f, c, __VA_ARGS__)
#define __HEDDLE_EACH_22(f, c, item, ...) , f(c, item) __HEDDLE_EACH_21(f, c, __VA_ARGS__)

#define __HEDDLE_BLAS_PARAMETER(types, name) __HEDDLE_BLAS_##name types name
#define __HEDDLE_BLAS_PARAMETERS(types, ...)                                                       \
    (cublasHandle_t handle __HEDDLE_EACH(__HEDDLE_BLAS_PARAMETER, types, __VA_ARGS__))

#endif
