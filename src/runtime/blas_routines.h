#pragma once

#include <algorithm>

#include "runtime/blas_call.h"

/// The BLAS routines for floats and doubles, most of which OpenBLAS computes. Each function checks
/// its arguments as cuBLAS does, and returns the routine for call_blas. Matrices are stored by
/// columns.
namespace warpscope::runtime {

// These are numbered as in cuBLAS.
enum class Transpose : unsigned { none, transpose, conjugate };
enum class Triangle : unsigned { lower, upper };
enum class MatrixSide : unsigned { left, right };
enum class Diagonal : unsigned { stored, unit };

// These are the values of CBLAS's enumerations.
constexpr int cblas_column_major = 102;
inline int cblas_code(Transpose operation) { return operation == Transpose::none ? 111 : 112; }
inline int cblas_code(Triangle part) { return part == Triangle::upper ? 121 : 122; }

template <class Real, class Result = void, class... Arguments>
Result blas(const char* pattern, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(find_blas_routine(pattern, sizeof(Real) == 8))(
      arguments...);
}

/// A matrix that counts as `rows` by `columns` once `operation` is applied.
template <class Real>
struct MatrixOperand {
  const Real* start;
  int stride;
  Transpose operation;
  int rows;
  int columns;

  int stored_rows() const { return operation == Transpose::none ? rows : columns; }
  bool has_valid_operation() const { return is_in_range(operation, Transpose::conjugate); }
  bool has_valid_stride() const { return stride >= std::max(stored_rows(), 1); }
  /// A routine can work in place only if each element stays where it is.
  bool suits_output(const Real* output, int output_stride) const {
    return start != output || (operation == Transpose::none && stride == output_stride);
  }
  const Real* in(BlasCall& call) const {
    return call.reads(start, stored_rows(), rows + columns - stored_rows(), stride);
  }
};

template <class Real>
using Factor = BlasCall::Factor<Real>;

template <class Real>
struct MatmulBatch {
  int count = 1;
  /// Returns A, B and C of one matrix multiplication.
  std::function<std::tuple<const Real*, const Real*, Real*>(BlasCall&, int)> at;
};

template <class Real>
BlasRoutine gemm(Factor<Real> alpha, MatrixOperand<Real> a, MatrixOperand<Real> b,
                 Factor<Real> beta, int ldc, const MatmulBatch<Real>& batch) {
  return blas_routine<Real>(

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
          blas<Real>("cblas_{}gemm", cblas_column_major, cblas_code(a.operation),
                     cblas_code(b.operation), a.rows, b.columns, a.columns, alpha.in(call),
                     a.in(call), a.stride, b.in(call), b.stride, beta.in(call),
                     call.writes(c, a.rows, b.columns, ldc), ldc);
        }
        return 2.0 * a.rows * a.columns * b.columns * batch.count;
      });
}

template <class Real>
MatmulBatch<Real> strided(const Real* a, const Real* b, Real* c,
                          std::array<long long, 3> steps = {}, int count = 1) {
  return {count, [=](BlasCall&, int i) {
            return std::tuple(a + i * steps[0], b + i * steps[1], c + i * steps[2]);
          }};
}

template <class Real>
MatmulBatch<Real> listed(const Real* const* a, const Real* const* b, Real* const* c, int count) {
  return {count, [=](BlasCall& call, int i) {
            return std::tuple(*call.reads(a + i, 1, 1), *call.reads(b + i, 1, 1),
                              *call.reads(c + i, 1, 1));
          }};
}

template <class Real>
BlasRoutine gemv(Transpose operation, Factor<Real> alpha, MatrixOperand<Real> a, const Real* x,
                 int incx, Factor<Real> beta, Real* y, int incy) {
  return blas_routine<Real>({{0, "trans", is_in_range(operation, Transpose::conjugate)},
                             {0, "m", a.rows >= 0},
                             {0, "n", a.columns >= 0},
                             {0, "lda", a.has_valid_stride()},
                             {0, "incx", incx != 0},
                             {0, "incy", incy != 0}},
                            [=](BlasCall& call) {
                              const int outputs = operation == Transpose::none ? a.rows : a.columns;
                              blas<Real>("cblas_{}gemv", cblas_column_major, cblas_code(operation),
                                         a.rows, a.columns, alpha.in(call), a.in(call), a.stride,
                                         call.reads(x, a.rows + a.columns - outputs, incx), incx,
                                         beta.in(call), call.writes(y, outputs, incy), incy);
                              return 2.0 * a.rows * a.columns;
                            });
}

template <class Real>
BlasRoutine ger(int m, int n, Factor<Real> alpha, const Real* x, int incx, const Real* y, int incy,
                Real* a, int lda) {
  return blas_routine<Real>({{1, "m", m >= 0},
                             {2, "n", n >= 0},
                             {5, "incx", incx != 0},
                             {7, "incy", incy != 0},
                             {9, "lda", lda >= std::max(m, 1)}},
                            [=](BlasCall& call) {
                              blas<Real>("cblas_{}ger", cblas_column_major, m, n, alpha.in(call),
                                         call.reads(x, m, incx), incx, call.reads(y, n, incy), incy,
                                         call.writes(a, m, n, lda), lda);
                              return 2.0 * m * n;
                            });
}

template <class Real>
BlasRoutine geam(Factor<Real> alpha, MatrixOperand<Real> a, Factor<Real> beta,
                 MatrixOperand<Real> b, Real* c, int ldc) {
  return blas_routine<Real>(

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
        const auto terms_of = [&](const MatrixOperand<Real>& operand, Real factor) {
          return [&operand, factor, values = factor == 0 ? nullptr : operand.in(call)](
                     size_t row, size_t column) {
            if (operand.operation != Transpose::none) std::swap(row, column);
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
BlasRoutine syrk(Triangle part, Factor<Real> alpha, MatrixOperand<Real> a, Factor<Real> beta,
                 Real* c, int ldc) {
  return blas_routine<Real>({{1, "uplo", is_in_range(part, Triangle::upper)},
                             {2, "trans", a.has_valid_operation()},
                             {3, "n", a.rows >= 0},
                             {4, "k", a.columns >= 0},
                             {7, "lda", a.has_valid_stride()},
                             {10, "ldc", ldc >= std::max(a.rows, 1)}},
                            [=](BlasCall& call) {
                              blas<Real>("cblas_{}syrk", cblas_column_major, cblas_code(part),
                                         cblas_code(a.operation), a.rows, a.columns, alpha.in(call),
                                         a.in(call), a.stride, beta.in(call),
                                         call.writes(c, a.rows, a.rows, ldc), ldc);
                              return 1.0 * a.rows * a.rows * a.columns;
                            });
}

template <class Real>
BlasRoutine trsm(MatrixSide side, Triangle part, Transpose operation, Diagonal diagonal, int m,
                 int n, Factor<Real> alpha, const Real* a, int lda, Real* b, int ldb) {
  const int order = side == MatrixSide::left ? m : n;
  return blas_routine<Real>(

      {{1, "side", is_in_range(side, MatrixSide::right)},
       {2, "uplo", is_in_range(part, Triangle::upper)},
       {3, "trans", is_in_range(operation, Transpose::conjugate)},
       {4, "diag", is_in_range(diagonal, Diagonal::unit)},
       {5, "m", m >= 0},
       {6, "n", n >= 0},
       {9, "lda", lda >= std::max(order, 1)},
       {11, "ldb", ldb >= std::max(m, 1)}},
      [=](BlasCall& call) {
        blas<Real>("cblas_{}trsm", cblas_column_major, side == MatrixSide::left ? 141 : 142,
                   cblas_code(part), cblas_code(operation), diagonal == Diagonal::unit ? 132 : 131,
                   m, n, alpha.in(call), call.reads(a, order, order, lda), lda,
                   call.writes(b, m, n, ldb), ldb);
        return 1.0 * m * n * order;
      });
}

/// Makes a routine on vectors. cuBLAS accepts any size for those.
template <class Real, class Routine>
BlasRoutine on_vectors(int count, Routine routine) {
  return blas_routine<Real>({}, [=](BlasCall& call) {
    routine(call);
    return 2.0 * count;
  });
}

/// cuBLAS gives 0 for a reduction over no elements, or with a step that is not positive. Its
/// indices count from `first`.
template <class Real, class Result>
BlasRoutine reduce(const char* routine, int count, const Real* vector, int step, Result* out,
                   Result first = 0) {
  return on_vectors<Real>(count, [=](BlasCall& call) {
    call.answer(out) =
        count <= 0 || step <= 0
            ? 0
            : first + blas<Real, Result>(routine, count, call.reads(vector, count, step), step);
  });
}

/// OpenBLAS stores zeros for a factor of 0, while cuBLAS multiplies and so keeps a NaN.
template <class Real>
BlasRoutine scal(int count, Factor<Real> alpha, Real* vector, int step) {
  return on_vectors<Real>(count, [=](BlasCall& call) {
    if (count <= 0 || step <= 0) return;
    const Real factor = alpha.in(call);
    Real* const values = call.writes(vector, count, step);
    for (size_t i = 0; std::cmp_less(i, count); ++i) values[i * step] *= factor;
  });
}

template <class Real>
BlasRoutine axpy(int count, Factor<Real> alpha, const Real* x, int incx, Real* y, int incy) {
  return on_vectors<Real>(count, [=](BlasCall& call) {
    blas<Real>("cblas_{}axpy", count, alpha.in(call), call.reads(x, count, incx), incx,
               call.writes(y, count, incy), incy);
  });
}

template <class Real>
BlasRoutine copy_vectors(int count, const Real* x, int incx, Real* y, int incy) {
  return on_vectors<Real>(count, [=](BlasCall& call) {
    blas<Real>("cblas_{}copy", count, call.reads(x, count, incx), incx, call.writes(y, count, incy),
               incy);
  });
}

template <class Real>
BlasRoutine swap_vectors(int count, Real* x, int incx, Real* y, int incy) {
  return on_vectors<Real>(count, [=](BlasCall& call) {
    blas<Real>("cblas_{}swap", count, call.writes(x, count, incx), incx,
               call.writes(y, count, incy), incy);
  });
}

template <class Real>
BlasRoutine dot(int count, const Real* x, int incx, const Real* y, int incy, Real* out) {
  return on_vectors<Real>(count, [=](BlasCall& call) {
    call.answer(out) = blas<Real, Real>("cblas_{}dot", count, call.reads(x, count, incx), incx,
                                        call.reads(y, count, incy), incy);
  });
}

}  // namespace warpscope::runtime
