// cuBLAS's common routines for floats and doubles.

#include "runtime/blas_routines.h"

#include "runtime/api/blas_handle.h"

namespace warpscope::runtime {
namespace {

static_assert(CUBLAS_OP_C == static_cast<int>(Transpose::conjugate) &&
              CUBLAS_FILL_MODE_UPPER == static_cast<int>(Triangle::upper) &&
              CUBLAS_SIDE_RIGHT == static_cast<int>(MatrixSide::right) &&
              CUBLAS_DIAG_UNIT == static_cast<int>(Diagonal::unit));

template <class Real>
MatrixOperand<Real> operand(const Real* start, int stride, cublasOperation_t operation, int rows,
                            int columns) {
  return {start, stride, static_cast<Transpose>(operation), rows, columns};
}

cublasStatus_t run_blas(const char* name, cublasHandle_t handle, const BlasRoutine& routine) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  const cudaError_t error =
      api_call(name, [&](DeviceContext& context) { call_blas(context, *handle, routine); });
  return routine.broken         ? CUBLAS_STATUS_INVALID_VALUE
         : error == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                : CUBLAS_STATUS_EXECUTION_FAILED;
}

}  // namespace

// The names are those of the header, which may add _v2.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPSCOPE_ROUTINES(X, x, Real)                                                             \
  cublasStatus_t cublas##X##gemm(cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb,     \
                                 int m, int n, int k, const Real* alpha, const Real* a, int lda,   \
                                 const Real* b, int ldb, const Real* beta, Real* c, int ldc) {     \
    return run_blas(                                                                               \
        "cublas" #X "gemm", h,                                                                     \
        gemm<Real>({h, alpha}, operand<Real>(a, lda, ta, m, k), operand<Real>(b, ldb, tb, k, n),   \
                   {h, beta}, ldc, strided(a, b, c)));                                             \
  }                                                                                                \
  cublasStatus_t cublas##X##gemmStridedBatched(                                                    \
      cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,           \
      const Real* alpha, const Real* a, int lda, long long a_step, const Real* b, int ldb,         \
      long long b_step, const Real* beta, Real* c, int ldc, long long c_step, int count) {         \
    return run_blas(                                                                               \
        __func__, h,                                                                               \
        gemm<Real>({h, alpha}, operand<Real>(a, lda, ta, m, k), operand<Real>(b, ldb, tb, k, n),   \
                   {h, beta}, ldc, strided(a, b, c, {a_step, b_step, c_step}, count)));            \
  }                                                                                                \
  cublasStatus_t cublas##X##gemmBatched(                                                           \
      cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,           \
      const Real* alpha, const Real* const a[], int lda, const Real* const b[], int ldb,           \
      const Real* beta, Real* const c[], int ldc, int count) {                                     \
    return run_blas(__func__, h,                                                                   \
                    gemm<Real>({h, alpha}, operand<Real>(nullptr, lda, ta, m, k),                  \
                               operand<Real>(nullptr, ldb, tb, k, n), {h, beta}, ldc,              \
                               listed(a, b, c, count)));                                           \
  }                                                                                                \
  cublasStatus_t cublas##X##gemv(cublasHandle_t h, cublasOperation_t ta, int m, int n,             \
                                 const Real* alpha, const Real* a, int lda, const Real* u, int du, \
                                 const Real* beta, Real* v, int dv) {                              \
    return run_blas(                                                                               \
        "cublas" #X "gemv", h,                                                                     \
        gemv<Real>(static_cast<Transpose>(ta), {h, alpha},                                         \
                   operand<Real>(a, lda, CUBLAS_OP_N, m, n), u, du, {h, beta}, v, dv));            \
  }                                                                                                \
  cublasStatus_t cublas##X##ger(cublasHandle_t h, int m, int n, const Real* alpha, const Real* u,  \
                                int du, const Real* v, int dv, Real* a, int lda) {                 \
    return run_blas("cublas" #X "ger", h, ger<Real>(m, n, {h, alpha}, u, du, v, dv, a, lda));      \
  }                                                                                                \
  cublasStatus_t cublas##X##geam(cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb,     \
                                 int m, int n, const Real* alpha, const Real* a, int lda,          \
                                 const Real* beta, const Real* b, int ldb, Real* c, int ldc) {     \
    return run_blas(__func__, h,                                                                   \
                    geam<Real>({h, alpha}, operand<Real>(a, lda, ta, m, n), {h, beta},             \
                               operand<Real>(b, ldb, tb, m, n), c, ldc));                          \
  }                                                                                                \
  cublasStatus_t cublas##X##syrk(cublasHandle_t h, cublasFillMode_t part, cublasOperation_t ta,    \
                                 int n, int k, const Real* alpha, const Real* a, int lda,          \
                                 const Real* beta, Real* c, int ldc) {                             \
    return run_blas("cublas" #X "syrk", h,                                                         \
                    syrk<Real>(static_cast<Triangle>(part), {h, alpha},                            \
                               operand<Real>(a, lda, ta, n, k), {h, beta}, c, ldc));               \
  }                                                                                                \
  cublasStatus_t cublas##X##trsm(cublasHandle_t h, cublasSideMode_t side, cublasFillMode_t part,   \
                                 cublasOperation_t ta, cublasDiagType_t diagonal, int m, int n,    \
                                 const Real* alpha, const Real* a, int lda, Real* b, int ldb) {    \
    return run_blas("cublas" #X "trsm", h,                                                         \
                    trsm<Real>(static_cast<MatrixSide>(side), static_cast<Triangle>(part),         \
                               static_cast<Transpose>(ta), static_cast<Diagonal>(diagonal), m, n,  \
                               {h, alpha}, a, lda, b, ldb));                                       \
  }                                                                                                \
  cublasStatus_t cublas##X##axpy(cublasHandle_t h, int n, const Real* alpha, const Real* u,        \
                                 int du, Real* v, int dv) {                                        \
    return run_blas("cublas" #X "axpy", h, axpy<Real>(n, {h, alpha}, u, du, v, dv));               \
  }                                                                                                \
  cublasStatus_t cublas##X##scal(cublasHandle_t h, int n, const Real* alpha, Real* u, int du) {    \
    return run_blas("cublas" #X "scal", h, scal<Real>(n, {h, alpha}, u, du));                      \
  }                                                                                                \
  cublasStatus_t cublas##X##copy(cublasHandle_t h, int n, const Real* u, int du, Real* v,          \
                                 int dv) {                                                         \
    return run_blas("cublas" #X "copy", h, copy_vectors<Real>(n, u, du, v, dv));                   \
  }                                                                                                \
  cublasStatus_t cublas##X##swap(cublasHandle_t h, int n, Real* u, int du, Real* v, int dv) {      \
    return run_blas("cublas" #X "swap", h, swap_vectors<Real>(n, u, du, v, dv));                   \
  }                                                                                                \
  cublasStatus_t cublas##X##dot(cublasHandle_t h, int n, const Real* u, int du, const Real* v,     \
                                int dv, Real* out) {                                               \
    return run_blas("cublas" #X "dot", h, dot<Real>(n, u, du, v, dv, out));                        \
  }                                                                                                \
  cublasStatus_t cublas##X##nrm2(cublasHandle_t h, int n, const Real* u, int du, Real* out) {      \
    return run_blas("cublas" #X "nrm2", h, reduce("cblas_{}nrm2", n, u, du, out));                 \
  }                                                                                                \
  cublasStatus_t cublas##X##asum(cublasHandle_t h, int n, const Real* u, int du, Real* out) {      \
    return run_blas("cublas" #X "asum", h, reduce("cblas_{}asum", n, u, du, out));                 \
  }                                                                                                \
  cublasStatus_t cublasI##x##amax(cublasHandle_t h, int n, const Real* u, int du, int* out) {      \
    return run_blas("cublasI" #x "amax", h, reduce("cblas_i{}amax", n, u, du, out, 1));            \
  }                                                                                                \
  cublasStatus_t cublasI##x##amin(cublasHandle_t h, int n, const Real* u, int du, int* out) {      \
    return run_blas("cublasI" #x "amin", h, reduce("cblas_i{}amin", n, u, du, out, 1));            \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
WARPSCOPE_ROUTINES(S, s, float)
WARPSCOPE_ROUTINES(D, d, double)
}

}  // namespace warpscope::runtime
