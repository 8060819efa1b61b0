// links cublas
// cuBLAS's handles and copies, and each routine with illegal arguments. All pointers are valid.
#include <cublas_v2.h>

#include <cstdio>
#define SHOW(call) printf("%s: %s\n", #call, cublasGetStatusName(call)), cudaGetLastError()
float host[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, back[16];

void show(int count) {
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) printf("%g ", back[i]), back[i] = 0;
  printf("\n");
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cublasHandle_t h;
  cublasCreate(&h);
  float *a, *b, *c, one = 1, zero = 0, r;
  for (float** p : {&a, &b, &c}) cudaMalloc(p, 1024), cudaMemset(*p, 0, 1024), *p += 64;
  cudaStream_t s, got;
  cudaStreamCreate(&s);
  int number;
  cublasMath_t math;
  cublasPointerMode_t pointers;
  SHOW(cublasSetStream(h, s));
  SHOW(cublasGetStream(h, &got)), printf("%d\n", got == s);
  SHOW(cublasGetVersion(h, &number)), printf("%d\n", number / 10000 == CUBLAS_VER_MAJOR);
  SHOW(cublasGetVersion(nullptr, &number));
  SHOW(cublasGetVersion(h, nullptr));
  SHOW(cublasGetStream(h, nullptr));
  SHOW(cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH));
  SHOW(cublasGetMathMode(h, &math)), printf("%d\n", math);
  SHOW(cublasSetMathMode(h, CUBLAS_DEFAULT_MATH));
  SHOW(cublasSetPointerMode(h, (cublasPointerMode_t)7));
  SHOW(cublasGetPointerMode(h, &pointers)), printf("%d\n", pointers);
  SHOW(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
  for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99})
    printf("%s: %s\n", cublasGetStatusName((cublasStatus_t)status), cublasGetStatusString((cublasStatus_t)status));

  SHOW(cublasSetVector(4, 4, host, 2, a, 1));
  SHOW(cublasGetMatrix(2, 2, 4, a, 2, back, 3)), show(5);
  SHOW(cublasSetMatrixAsync(2, 2, 4, host, 4, b, 2, s));
  SHOW(cublasGetMatrixAsync(2, 2, 4, b, 2, back, 2, s)), show(4);
  SHOW(cublasSetVector(4, 4, host, 0, a, 1));
  SHOW(cublasSetVector(0, 4, host, 1, a, 1));
  SHOW(cublasGetMatrix(2, 2, 0, a, 2, back, 2));
  SHOW(cublasGetMatrix(2, 2, 4, a, 1, back, 2));

  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, bad = (cublasOperation_t)'T';
  const auto lower = CUBLAS_FILL_MODE_LOWER, full = CUBLAS_FILL_MODE_FULL;
  const auto left = CUBLAS_SIDE_LEFT;
  const auto unit = CUBLAS_DIAG_UNIT;
  SHOW(cublasSgemm(nullptr, N, N, 2, 2, 2, &one, a, 2, b, 2, &zero, c, 2));
  SHOW(cublasSgemm(h, N, bad, 2, 2, 2, &one, a, 2, b, 2, &zero, c, 2));
  SHOW(cublasSgemm(h, CUBLAS_OP_C, N, 2, 2, 2, &one, a, 2, b, 2, &zero, c, 2));
  SHOW(cublasSgemm(h, CUBLAS_OP_CONJG, N, 2, 2, 2, &one, a, 2, b, 2, &zero, c, 2));
  SHOW(cublasSgemm(h, N, N, -1, 2, 2, &one, a, 2, b, 2, &zero, c, 2));
  SHOW(cublasSgemm(h, N, N, 2, -1, 2, &one, a, 2, b, 2, &zero, c, 2));
  SHOW(cublasSgemm(h, N, N, 2, 2, -1, &one, a, 2, b, 2, &zero, c, 2));
  SHOW(cublasSgemm(h, N, T, 2, 3, 2, &one, a, 2, b, 2, &zero, c, 2));
  SHOW(cublasSgemm(h, N, N, 2, 2, 2, &one, a, 2, b, 2, &zero, c, 1));
  SHOW(cublasSgemm(h, N, N, 0, 2, 2, &one, a, 0, b, 2, &zero, c, 1));
  SHOW(cublasSgemm(h, N, N, 0, 2, 2, &one, a, 1, b, 2, &zero, c, 1));
  SHOW(cublasDgemm(h, N, N, 2, 2, 2, (double*)host, (double*)a, 1, (double*)b, 2, (double*)host, (double*)c, 2));
  SHOW(cublasSgemmStridedBatched(h, bad, N, 2, 2, 2, &one, a, 2, 4, b, 2, 4, &zero, c, 2, 4, 2));
  SHOW(cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, a, 1, 4, b, 2, 4, &zero, c, 2, 4, 2));
  SHOW(cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, a, 2, 4, b, 2, 4, &zero, c, 1, 4, 2));
  SHOW(cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, a, 2, 4, b, 2, 4, &zero, c, 2, 4, -1));
  SHOW(cublasSgemmBatched(h, N, N, 2, 2, 2, &one, (float**)a, 2, (float**)b, 1, &zero, (float**)c, 2, 0));
  SHOW(cublasSgemv(h, N, 2, 2, &one, a, 1, b, 1, &zero, c, 1));
  SHOW(cublasSger(h, -2, 2, &one, a, 1, b, 1, c, 2));
  SHOW(cublasSger(h, 2, 2, &one, a, 0, b, 1, c, 2));
  SHOW(cublasSger(h, 2, 2, &one, a, 1, b, 0, c, 2));
  SHOW(cublasSger(h, 2, 2, &one, a, 1, b, 1, c, 1));
  SHOW(cublasSgeam(h, bad, N, 2, 2, &one, a, 2, &one, b, 2, c, 2));
  SHOW(cublasSgeam(h, N, N, 2, 2, &one, a, 1, &one, b, 2, c, 2));
  SHOW(cublasSgeam(h, N, N, 2, 2, &one, a, 2, &zero, b, 1, c, 2));
  SHOW(cublasSgeam(h, N, N, 2, 2, &one, c, 3, &one, b, 2, c, 2));
  SHOW(cublasSgeam(h, N, T, 2, 2, &one, a, 2, &one, c, 2, c, 2));
  SHOW(cublasSgeam(h, N, T, 2, 2, &one, a, 2, &zero, c, 2, c, 2));
  SHOW(cublasSgeam(h, N, N, 2, 2, &one, c, 2, &one, b, 2, c, 2));
  SHOW(cublasSsyrk(h, full, N, 2, 2, &one, a, 2, &zero, c, 2));
  SHOW(cublasSsyrk(h, lower, bad, 2, 2, &one, a, 2, &zero, c, 2));
  SHOW(cublasSsyrk(h, lower, T, 2, 3, &one, a, 2, &zero, c, 2));
  SHOW(cublasSsyrk(h, lower, N, 2, 2, &one, a, 2, &zero, c, 1));
  SHOW(cublasStrsm(h, (cublasSideMode_t)'L', lower, N, unit, 2, 2, &one, a, 2, c, 2));
  SHOW(cublasStrsm(h, left, full, N, unit, 2, 2, &one, a, 2, c, 2));
  SHOW(cublasStrsm(h, left, lower, bad, unit, 2, 2, &one, a, 2, c, 2));
  SHOW(cublasStrsm(h, left, lower, N, (cublasDiagType_t)'U', 2, 2, &one, a, 2, c, 2));
  SHOW(cublasStrsm(h, left, lower, N, unit, 2, 2, &one, a, 1, c, 2));
  SHOW(cublasStrsm(h, left, lower, N, unit, 2, 2, &one, a, 2, c, 1));
  SHOW(cublasSaxpy(h, -1, &one, a, 1, c, 1));
  SHOW(cublasSdot(h, -1, a, 1, b, 1, &r)), printf("%g\n", r);
  SHOW(cublasSdot(h, 4, a, -1, b, 1, &r)), printf("%g\n", r);
  SHOW(cublasSdot(h, 4, a, 0, b, 1, &r)), printf("%g\n", r);
  SHOW(cublasSscal(h, 4, &host[1], a, -1));
  SHOW(cublasSscal(h, 4, &host[1], a, 0));
  SHOW(cublasScopy(h, 4, a, -1, c, 1));
  SHOW(cublasGetVector(4, 4, c, 1, back, 1)), show(4);
  SHOW(cublasDestroy(h));
  SHOW(cublasDestroy(nullptr));
}
