// cuBLAS's common routines for floats and doubles, through OpenBLAS.

#include <algorithm>

#include "runtime/blas_call.h"

namespace warpscope::runtime {
namespace {

// CBLAS's own numbers.
constexpr int by_columns = 102;
int turned(cublasOperation_t operation) { return operation == CUBLAS_OP_N ? 111 : 112; }
int triangle(cublasFillMode_t part) { return part == CUBLAS_FILL_MODE_UPPER ? 121 : 122; }

template <class Real, class Result = void, class... Arguments>
Result blas(const char* pattern, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(find_blas_routine(pattern, sizeof(Real) == 8))(
      arguments...);
}

/// A matrix that counts as `rows` by `columns` once `operation` is applied.
template <class Real>
struct Operand {
  const Real* start;
  int stride;
  cublasOperation_t operation;
  int rows;
  int columns;

  int stored_rows() const { return operation == CUBLAS_OP_N ? rows : columns; }
  bool has_valid_operation() const { return is_in_range(operation, CUBLAS_OP_C); }
  bool has_valid_stride() const { return stride >= std::max(stored_rows(), 1); }
  /// A routine can work in place only if each element stays where it is.
  bool suits_output(const Real* output, int output_stride) const {
    return start != output || (operation == CUBLAS_OP_N && stride == output_stride);
  }
  const Real* in(BlasCall& call) const {
    return call.reads(start, stored_rows(), rows + columns - stored_rows(), stride);
  }
};

template <class Real>
using Factor = BlasCall::Factor<Real>;

template <class Real>
struct Batch {
  int count = 1;
  /// The three matrices of one product.
  std::function<std::tuple<const Real*, const Real*, Real*>(BlasCall&, int)> at;
};

template <class Real>
cublasStatus_t gemm(const char* name, cublasHandle_t handle, Factor<Real> alpha, Operand<Real> a,
                    Operand<Real> b, Factor<Real> beta, int ldc, const Batch<Real>& batch) {
  return BlasCall::run<Real>(
      name, handle,
      {{1, "transa", a.has_valid_operation()},
       {2, "transb", b.has_valid_operation()},
       {3, "m", a.rows >= 0},
       {4, "n", b.columns >= 0},
       {5, "k", a.columns >= 0},
       {8, "lda", a.has_valid_stride()},
       {10, "ldb", b.has_valid_stride()},
       {13, "ldc", ldc >= std::max(a.rows, 1)},
       {14, "batchCount", batch.count >= 0}},
      [=](BlasCall& call) mutable {
        for (int i = 0; i < batch.count; ++i) {
          Real* c = nullptr;
          std::tie(a.start, b.start, c) = batch.at(call, i);
          blas<Real>("cblas_{}gemm", by_columns, turned(a.operation), turned(b.operation), a.rows,
                     b.columns, a.columns, alpha.in(call), a.in(call), a.stride, b.in(call),
                     b.stride, beta.in(call), call.writes(c, a.rows, b.columns, ldc), ldc);
        }
        return 2.0 * a.rows * a.columns * b.columns * batch.count;
      });
}

template <class Real>
Batch<Real> strided(const Real* a, const Real* b, Real* c, std::array<long long, 3> steps = {},
                    int count = 1) {
  return {count, [=](BlasCall&, int i) {
            return std::tuple(a + i * steps[0], b + i * steps[1], c + i * steps[2]);
          }};
}

template <class Real>
Batch<Real> listed(const Real* const* a, const Real* const* b, Real* const* c, int count) {
  return {count, [=](BlasCall& call, int i) {
            return std::tuple(*call.reads(a + i, 1, 1), *call.reads(b + i, 1, 1),
                              *call.reads(c + i, 1, 1));
          }};
}

template <class Real>
cublasStatus_t gemv(const char* name, cublasHandle_t handle, cublasOperation_t operation,
                    Factor<Real> alpha, Operand<Real> a, const Real* x, int incx, Factor<Real> beta,
                    Real* y, int incy) {
  return BlasCall::run<Real>(name, handle,
                             {{0, "trans", is_in_range(operation, CUBLAS_OP_C)},
                              {0, "m", a.rows >= 0},
                              {0, "n", a.columns >= 0},
                              {0, "lda", a.has_valid_stride()},
                              {0, "incx", incx != 0},
                              {0, "incy", incy != 0}},
                             [=](BlasCall& call) {
                               const int outputs = operation == CUBLAS_OP_N ? a.rows : a.columns;
                               blas<Real>("cblas_{}gemv", by_columns, turned(operation), a.rows,
                                          a.columns, alpha.in(call), a.in(call), a.stride,
                                          call.reads(x, a.rows + a.columns - outputs, incx), incx,
                                          beta.in(call), call.writes(y, outputs, incy), incy);
                               return 2.0 * a.rows * a.columns;
                             });
}

template <class Real>
cublasStatus_t ger(const char* name, cublasHandle_t handle, int m, int n, Factor<Real> alpha,
                   const Real* x, int incx, const Real* y, int incy, Real* a, int lda) {
  return BlasCall::run<Real>(name, handle,
                             {{1, "m", m >= 0},
                              {2, "n", n >= 0},
                              {5, "incx", incx != 0},
                              {7, "incy", incy != 0},
                              {9, "lda", lda >= std::max(m, 1)}},
                             [=](BlasCall& call) {
                               blas<Real>("cblas_{}ger", by_columns, m, n, alpha.in(call),
                                          call.reads(x, m, incx), incx, call.reads(y, n, incy),
                                          incy, call.writes(a, m, n, lda), lda);
                               return 2.0 * m * n;
                             });
}

template <class Real>
cublasStatus_t geam(const char* name, cublasHandle_t handle, Factor<Real> alpha, Operand<Real> a,
                    Factor<Real> beta, Operand<Real> b, Real* c, int ldc) {
  return BlasCall::run<Real>(
      name, handle,
      {{1, "transa", a.has_valid_operation()},
       {2, "transb", b.has_valid_operation()},
       {3, "m", a.rows >= 0},
       {4, "n", a.columns >= 0},
       {7, "lda", a.has_valid_stride()},
       {10, "ldb", b.has_valid_stride()},
       {12, "ldc", ldc >= std::max(a.rows, 1)},
       {0, "C", a.suits_output(c, ldc) && b.suits_output(c, ldc)}},
      [=](BlasCall& call) {
        // An operand whose factor is 0 need not be there.
        const auto terms_of = [&](const Operand<Real>& operand, Real factor) {
          return [&operand, factor, values = factor == 0 ? nullptr : operand.in(call)](
                     size_t row, size_t column) {
            if (operand.operation != CUBLAS_OP_N) std::swap(row, column);
            return values == nullptr ? Real{0} : factor * values[column * operand.stride + row];
          };
        };
        const auto first = terms_of(a, alpha.in(call));
        const auto second = terms_of(b, beta.in(call));
        Real* const sum = call.writes(c, a.rows, a.columns, ldc);
        for (size_t column = 0; std::cmp_less(column, a.columns); ++column) {
          for (size_t row = 0; std::cmp_less(row, a.rows); ++row)
            sum[column * ldc + row] = first(row, column) + second(row, column);
        }
        return 3.0 * a.rows * a.columns;
      });
}

template <class Real>
cublasStatus_t syrk(const char* name, cublasHandle_t handle, cublasFillMode_t part,
                    Factor<Real> alpha, Operand<Real> a, Factor<Real> beta, Real* c, int ldc) {
  return BlasCall::run<Real>(name, handle,
                             {{1, "uplo", is_in_range(part, CUBLAS_FILL_MODE_UPPER)},
                              {2, "trans", a.has_valid_operation()},
                              {3, "n", a.rows >= 0},
                              {4, "k", a.columns >= 0},
                              {7, "lda", a.has_valid_stride()},
                              {10, "ldc", ldc >= std::max(a.rows, 1)}},
                             [=](BlasCall& call) {
                               blas<Real>("cblas_{}syrk", by_columns, triangle(part),
                                          turned(a.operation), a.rows, a.columns, alpha.in(call),
                                          a.in(call), a.stride, beta.in(call),
                                          call.writes(c, a.rows, a.rows, ldc), ldc);
                               return 1.0 * a.rows * a.rows * a.columns;
                             });
}

template <class Real>
cublasStatus_t trsm(const char* name, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t part, cublasOperation_t operation, cublasDiagType_t diagonal,
                    int m, int n, Factor<Real> alpha, const Real* a, int lda, Real* b, int ldb) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  return BlasCall::run<Real>(
      name, handle,
      {{1, "side", is_in_range(side, CUBLAS_SIDE_RIGHT)},
       {2, "uplo", is_in_range(part, CUBLAS_FILL_MODE_UPPER)},
       {3, "trans", is_in_range(operation, CUBLAS_OP_C)},
       {4, "diag", is_in_range(diagonal, CUBLAS_DIAG_UNIT)},
       {5, "m", m >= 0},
       {6, "n", n >= 0},
       {9, "lda", lda >= std::max(order, 1)},
       {11, "ldb", ldb >= std::max(m, 1)}},
      [=](BlasCall& call) {
        blas<Real>("cblas_{}trsm", by_columns, side == CUBLAS_SIDE_LEFT ? 141 : 142, triangle(part),
                   turned(operation), diagonal == CUBLAS_DIAG_UNIT ? 132 : 131, m, n,
                   alpha.in(call), call.reads(a, order, order, lda), lda, call.writes(b, m, n, ldb),
                   ldb);
        return 1.0 * m * n * order;
      });
}

/// For the routines on vectors, which refuse no size.
template <class Real, class Routine>
cublasStatus_t on_vectors(const char* name, cublasHandle_t handle, int count, Routine routine) {
  return BlasCall::run<Real>(name, handle, {}, [=](BlasCall& call) {
    routine(call);
    return 2.0 * count;
  });
}

/// cuBLAS gives 0 for a reduction over no elements, or with a step that is not positive. Its
/// indices count from `first`.
template <class Real, class Result>
cublasStatus_t reduce(const char* name, cublasHandle_t handle, const char* routine, int count,
                      const Real* vector, int step, Result* out, Result first = 0) {
  return on_vectors<Real>(name, handle, count, [=](BlasCall& call) {
    call.answer(out) =
        count <= 0 || step <= 0
            ? 0
            : first + blas<Real, Result>(routine, count, call.reads(vector, count, step), step);
  });
}

/// OpenBLAS stores zeros for a factor of 0, while cuBLAS multiplies and so keeps a NaN.
template <class Real>
cublasStatus_t scal(const char* name, cublasHandle_t handle, int count, Factor<Real> alpha,
                    Real* vector, int step) {
  return on_vectors<Real>(name, handle, count, [=](BlasCall& call) {
    if (count <= 0 || step <= 0) return;
    const Real factor = alpha.in(call);
    Real* const values = call.writes(vector, count, step);
    for (size_t i = 0; std::cmp_less(i, count); ++i) values[i * step] *= factor;
  });
}

}  // namespace

// The names are those of the header, which may add _v2.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPSCOPE_ROUTINES(X, x, Real)                                                             \
  cublasStatus_t cublas##X##gemm(cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb,     \
                                 int m, int n, int k, const Real* alpha, const Real* a, int lda,   \
                                 const Real* b, int ldb, const Real* beta, Real* c, int ldc) {     \
    return gemm<Real>("cublas" #X "gemm", h, {h, alpha}, {a, lda, ta, m, k}, {b, ldb, tb, k, n},   \
                      {h, beta}, ldc, strided(a, b, c));                                           \
  }                                                                                                \
  cublasStatus_t cublas##X##gemmStridedBatched(                                                    \
      cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,           \
      const Real* alpha, const Real* a, int lda, long long a_step, const Real* b, int ldb,         \
      long long b_step, const Real* beta, Real* c, int ldc, long long c_step, int count) {         \
    return gemm<Real>(__func__, h, {h, alpha}, {a, lda, ta, m, k}, {b, ldb, tb, k, n}, {h, beta},  \
                      ldc, strided(a, b, c, {a_step, b_step, c_step}, count));                     \
  }                                                                                                \
  cublasStatus_t cublas##X##gemmBatched(                                                           \
      cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,           \
      const Real* alpha, const Real* const a[], int lda, const Real* const b[], int ldb,           \
      const Real* beta, Real* const c[], int ldc, int count) {                                     \
    return gemm<Real>(__func__, h, {h, alpha}, {nullptr, lda, ta, m, k}, {nullptr, ldb, tb, k, n}, \
                      {h, beta}, ldc, listed(a, b, c, count));                                     \
  }                                                                                                \
  cublasStatus_t cublas##X##gemv(cublasHandle_t h, cublasOperation_t ta, int m, int n,             \
                                 const Real* alpha, const Real* a, int lda, const Real* u, int du, \
                                 const Real* beta, Real* v, int dv) {                              \
    return gemv<Real>("cublas" #X "gemv", h, ta, {h, alpha}, {a, lda, CUBLAS_OP_N, m, n}, u, du,   \
                      {h, beta}, v, dv);                                                           \
  }                                                                                                \
  cublasStatus_t cublas##X##ger(cublasHandle_t h, int m, int n, const Real* alpha, const Real* u,  \
                                int du, const Real* v, int dv, Real* a, int lda) {                 \
    return ger<Real>("cublas" #X "ger", h, m, n, {h, alpha}, u, du, v, dv, a, lda);                \
  }                                                                                                \
  cublasStatus_t cublas##X##geam(cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb,     \
                                 int m, int n, const Real* alpha, const Real* a, int lda,          \
                                 const Real* beta, const Real* b, int ldb, Real* c, int ldc) {     \
    return geam<Real>(__func__, h, {h, alpha}, {a, lda, ta, m, n}, {h, beta}, {b, ldb, tb, m, n},  \
                      c, ldc);                                                                     \
  }                                                                                                \
  cublasStatus_t cublas##X##syrk(cublasHandle_t h, cublasFillMode_t part, cublasOperation_t ta,    \
                                 int n, int k, const Real* alpha, const Real* a, int lda,          \
                                 const Real* beta, Real* c, int ldc) {                             \
    return syrk<Real>("cublas" #X "syrk", h, part, {h, alpha}, {a, lda, ta, n, k}, {h, beta}, c,   \
                      ldc);                                                                        \
  }                                                                                                \
  cublasStatus_t cublas##X##trsm(cublasHandle_t h, cublasSideMode_t side, cublasFillMode_t part,   \
                                 cublasOperation_t ta, cublasDiagType_t diagonal, int m, int n,    \
                                 const Real* alpha, const Real* a, int lda, Real* b, int ldb) {    \
    return trsm<Real>("cublas" #X "trsm", h, side, part, ta, diagonal, m, n, {h, alpha}, a, lda,   \
                      b, ldb);                                                                     \
  }                                                                                                \
  cublasStatus_t cublas##X##axpy(cublasHandle_t h, int n, const Real* alpha, const Real* u,        \
                                 int du, Real* v, int dv) {                                        \
    return on_vectors<Real>("cublas" #X "axpy", h, n,                                              \
                            [=, by = Factor<Real>(h, alpha)](BlasCall& call) {                     \
                              blas<Real>("cblas_{}axpy", n, by.in(call), call.reads(u, n, du), du, \
                                         call.writes(v, n, dv), dv);                               \
                            });                                                                    \
  }                                                                                                \
  cublasStatus_t cublas##X##scal(cublasHandle_t h, int n, const Real* alpha, Real* u, int du) {    \
    return scal<Real>("cublas" #X "scal", h, n, {h, alpha}, u, du);                                \
  }                                                                                                \
  cublasStatus_t cublas##X##copy(cublasHandle_t h, int n, const Real* u, int du, Real* v,          \
                                 int dv) {                                                         \
    return on_vectors<Real>("cublas" #X "copy", h, n, [=](BlasCall& call) {                        \
      blas<Real>("cblas_{}copy", n, call.reads(u, n, du), du, call.writes(v, n, dv), dv);          \
    });                                                                                            \
  }                                                                                                \
  cublasStatus_t cublas##X##swap(cublasHandle_t h, int n, Real* u, int du, Real* v, int dv) {      \
    return on_vectors<Real>("cublas" #X "swap", h, n, [=](BlasCall& call) {                        \
      blas<Real>("cblas_{}swap", n, call.writes(u, n, du), du, call.writes(v, n, dv), dv);         \
    });                                                                                            \
  }                                                                                                \
  cublasStatus_t cublas##X##dot(cublasHandle_t h, int n, const Real* u, int du, const Real* v,     \
                                int dv, Real* out) {                                               \
    return on_vectors<Real>("cublas" #X "dot", h, n, [=](BlasCall& call) {                         \
      call.answer(out) =                                                                           \
          blas<Real, Real>("cblas_{}dot", n, call.reads(u, n, du), du, call.reads(v, n, dv), dv);  \
    });                                                                                            \
  }                                                                                                \
  cublasStatus_t cublas##X##nrm2(cublasHandle_t h, int n, const Real* u, int du, Real* out) {      \
    return reduce("cublas" #X "nrm2", h, "cblas_{}nrm2", n, u, du, out);                           \
  }                                                                                                \
  cublasStatus_t cublas##X##asum(cublasHandle_t h, int n, const Real* u, int du, Real* out) {      \
    return reduce("cublas" #X "asum", h, "cblas_{}asum", n, u, du, out);                           \
  }                                                                                                \
  cublasStatus_t cublasI##x##amax(cublasHandle_t h, int n, const Real* u, int du, int* out) {      \
    return reduce("cublasI" #x "amax", h, "cblas_i{}amax", n, u, du, out, 1);                      \
  }                                                                                                \
  cublasStatus_t cublasI##x##amin(cublasHandle_t h, int n, const Real* u, int du, int* out) {      \
    return reduce("cublasI" #x "amin", h, "cblas_i{}amin", n, u, du, out, 1);                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
WARPSCOPE_ROUTINES(S, s, float)
WARPSCOPE_ROUTINES(D, d, double)
}

}  // namespace warpscope::runtime
