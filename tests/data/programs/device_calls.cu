// The runtime's calls for the device and its kernels, with good and with bad arguments. No kernel faults.
#include <cuda_profiler_api.h>

#include <cstdio>
#include <initializer_list>
#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError()
__constant__ float weights[10];
__global__ void idle() {}
__global__ void __launch_bounds__(128) tile(float* x) {
  __shared__ float s[1024];
  s[threadIdx.x] = weights[threadIdx.x % 10];
  __syncthreads();
  if (x) x[0] = s[1] + blockDim.x;
}

void show_limit(cudaLimit limit, size_t wanted) {
  size_t got = 0;
  const cudaError_t error = cudaDeviceSetLimit(limit, wanted);
  cudaDeviceGetLimit(&got, limit), cudaGetLastError();
  printf("limit %d to %zu: %s, %zu\n", limit, wanted, cudaGetErrorName(error), got);
}

void show_blocks(const char* what) {
  printf("%s:", what);
  for (int bytes : {0, 3000, 20000, 40000}) {
    int blocks;
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, tile, 64, bytes, cudaOccupancyDefault);
    printf(" %d", blocks);
  }
  printf("\n");
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  int number;
  unsigned flags;
  cudaDeviceProp wanted{};
  SHOW(cudaGetDevice(&number)), printf("%d\n", number);
  SHOW(cudaGetDevice(nullptr));
  SHOW(cudaChooseDevice(&number, &wanted)), printf("%d\n", number);
  SHOW(cudaChooseDevice(&number, nullptr));
  SHOW(cudaDriverGetVersion(&number)), printf("%d\n", number >= CUDART_VERSION);
  SHOW(cudaRuntimeGetVersion(&number)), printf("%d\n", number == CUDART_VERSION);
  SHOW(cudaGetDeviceFlags(&flags)), printf("%u\n", flags);
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleYield | cudaDeviceLmemResizeToMax));
  SHOW(cudaGetDeviceFlags(&flags)), printf("%u\n", flags);
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleYield | cudaDeviceScheduleSpin));
  SHOW(cudaSetDeviceFlags(1 << 12));
  SHOW(cudaProfilerStart());
  SHOW(cudaProfilerStop());
  SHOW(cudaCtxResetPersistingL2Cache());
  cudaSharedMemConfig banks;
  SHOW(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  SHOW(cudaDeviceGetSharedMemConfig(&banks)), printf("%d\n", banks);
  SHOW(cudaDeviceSetSharedMemConfig((cudaSharedMemConfig)7));
  SHOW(cudaDeviceSetCacheConfig((cudaFuncCache)7));
  SHOW(cudaFuncSetCacheConfig(tile, (cudaFuncCache)7));
  SHOW(cudaFuncSetSharedMemConfig(tile, cudaSharedMemBankSizeEightByte));
  SHOW(cudaFuncSetSharedMemConfig(tile, (cudaSharedMemConfig)7));
  show_limit(cudaLimitStackSize, 2001), show_limit(cudaLimitStackSize, 1 << 20), show_limit(cudaLimitStackSize, 1024);
  show_limit(cudaLimitPrintfFifoSize, 100), show_limit(cudaLimitPrintfFifoSize, 3000001);
  show_limit(cudaLimitMallocHeapSize, 100), show_limit(cudaLimitMallocHeapSize, 10000001);
  show_limit(cudaLimitDevRuntimeSyncDepth, 4), show_limit(cudaLimitMaxL2FetchGranularity, 32);
  show_limit(cudaLimitMaxL2FetchGranularity, 256), show_limit(cudaLimitPersistingL2CacheSize, 1 << 30);
  show_limit((cudaLimit)77, 1);

  cudaFuncAttributes a;
  for (const void* kernel : {(const void*)idle, (const void*)tile}) {
    SHOW(cudaFuncGetAttributes(&a, kernel));
    printf("shared %zu, constant %zu, local %zu, threads %d, dynamic %d, carveout %d\n", a.sharedSizeBytes, a.constSizeBytes,
           a.localSizeBytes, a.maxThreadsPerBlock, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout);
  }
  SHOW(cudaFuncGetAttributes(&a, (const void*)show_blocks));
  SHOW(cudaFuncGetAttributes(nullptr, tile));
  SHOW(cudaFuncSetAttribute(tile, (cudaFuncAttribute)77, 1));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, tile, 64, 0, 8));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, tile, 256, 0)), printf("%d\n", number);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, tile, 0, 0));
  show_blocks("no preference");
  for (cudaFuncCache preference : {cudaFuncCachePreferL1, cudaFuncCachePreferEqual, cudaFuncCachePreferNone})
    cudaDeviceSetCacheConfig(preference), show_blocks("the device's preference");
  for (cudaFuncCache preference : {cudaFuncCachePreferL1, cudaFuncCachePreferEqual, cudaFuncCachePreferShared, cudaFuncCachePreferL1})
    cudaFuncSetCacheConfig(tile, preference), show_blocks("the kernel's preference");
  for (int percent : {0, 3, 4, 10, 30, 44, 60, 75, 100, -1})
    cudaFuncSetAttribute(tile, cudaFuncAttributePreferredSharedMemoryCarveout, percent), printf("%d ", percent), show_blocks("percent");

  float *x, value;
  cudaMalloc(&x, 4);
  void* arguments[] = {&x};
  cudaLaunchConfig_t how{dim3(1), dim3(96)};
  SHOW(cudaLaunchKernelExC(&how, (const void*)tile, arguments));
  cudaMemcpy(&value, x, 4, cudaMemcpyDeviceToHost), printf("%g\n", value);
  how.blockDim = 256;
  SHOW(cudaLaunchKernelExC(&how, (const void*)tile, arguments));
  SHOW(cudaDeviceReset());
  cudaFuncGetAttributes(&a, tile), cudaGetDeviceFlags(&flags);
  size_t heap;
  cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
  printf("after the reset: carveout %d, flags %u, heap %zu\n", a.preferredShmemCarveout, flags, heap);
  show_blocks("after the reset");
}
