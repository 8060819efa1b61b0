// The runtime's calls for memory, arrays and symbols, with good and with bad arguments. No kernel faults.
#include <cstdio>
#include <cstring>
#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError()
const auto in = cudaMemcpyHostToDevice, out = cudaMemcpyDeviceToHost, within = cudaMemcpyDeviceToDevice;
__device__ int table[4] = {1, 2, 3, 4};
int host[64], back[64];

void show(int count) {
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) printf("%x ", back[i]);
  printf("\n");
  memset(back, 0, sizeof back);
}

void linear_memory(cudaStream_t s) {
  int *a, *b, *symbol;
  cudaMalloc(&a, sizeof host), cudaMalloc(&b, sizeof host), cudaMemset(a, 0, sizeof host);
  SHOW(cudaMemcpy2DAsync(a, 16, host, 32, 8, 3, in, s));
  SHOW(cudaMemset2DAsync(a + 3, 16, 0x11, 4, 2, s));
  SHOW(cudaMemcpyPeer(b, 0, a, 0, 48));
  cudaMemcpy(back, b, 48, out), show(12);
  SHOW(cudaMemcpyPeer(b, 0, a, 9, 48));
  SHOW(cudaMemcpy2DAsync(a, 4, host, 32, 8, 3, in, s));
  SHOW(cudaMemcpy2DAsync(a, 16, host, 32, 8, 17, in, s));
  SHOW(cudaMemset2DAsync(a, 4, 0, 8, 2, s));
  SHOW(cudaMemcpyToSymbolAsync(table, host + 9, 8, 4, in, s));
  SHOW(cudaMemcpyFromSymbolAsync(back, table, 16, 0, out, s)), show(4);
  SHOW(cudaMemcpyToSymbolAsync(table, host, 16, 4, in, s));
  SHOW(cudaMemcpyFromSymbolAsync(back, table, 4, 0, in, s));
  SHOW(cudaGetSymbolAddress((void**)&symbol, table));
  cudaMemcpy(back, symbol + 2, 8, out), show(2);
  SHOW(cudaGetSymbolAddress((void**)&symbol, host));
  size_t before, after, total;
  SHOW(cudaMemGetInfo(&before, &total));
  void* large;
  cudaMalloc(&large, 64 << 20), cudaMemGetInfo(&after, &total), cudaFree(large);
  printf("%zu MiB taken\n", (before - after) >> 20);
  SHOW(cudaMemGetInfo(nullptr, &total));
  cudaFree(a), cudaFree(b);
}

void boxes(cudaStream_t s) {
  cudaPitchedPtr box;
  SHOW(cudaMalloc3D(&box, {16, 2, 2}));
  printf("pitch %zu, %zu by %zu\n", box.pitch, box.xsize, box.ysize);
  SHOW(cudaMemset3D(box, 1, {16, 2, 2}));
  SHOW(cudaMemset3DAsync(box, 2, {8, 1, 2}, s));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = box, copy.dstPtr = {back, 16, 16, 2}, copy.extent = {16, 2, 2}, copy.kind = out;
  SHOW(cudaMemcpy3DAsync(&copy, s)), show(16);
  SHOW(cudaMemset3D(box, 1, {16, 2, 3}));
  SHOW(cudaMemset3D(box, 1, {16, 3, 2}));
  copy.extent = {32, 2, 2};
  SHOW(cudaMemcpy3DAsync(&copy, s));
  copy.extent = {16, 3, 1};
  SHOW(cudaMemcpy3DAsync(&copy, s));
  copy.extent = {16, 1, 1}, copy.dstPtr.ptr = nullptr;
  SHOW(cudaMemcpy3DAsync(&copy, s));
  SHOW(cudaMemcpy3DAsync(nullptr, s));
  cudaFree(box.ptr);
  SHOW(cudaMalloc3D(&box, {0, 2, 2}));
  printf("null %d\n", box.ptr == nullptr);
}

void arrays(cudaStream_t s) {
  const cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>();
  cudaArray_t a, b, c;
  cudaMallocArray(&a, &ints, 4, 3, cudaArraySurfaceLoadStore), cudaMallocArray(&b, &ints, 4, 3);
  cudaChannelFormatDesc format;
  cudaExtent size;
  unsigned flags;
  SHOW(cudaArrayGetInfo(&format, &size, &flags, a));
  printf("%d %d kind %d, %zu %zu %zu, flags %u\n", format.x, format.y, format.f, size.width, size.height, size.depth, flags);
  SHOW(cudaGetChannelDesc(&format, b));
  SHOW(cudaGetChannelDesc(nullptr, b));
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 48, in));
  SHOW(cudaMemcpyToArray(b, 0, 0, host + 16, 48, in));
  SHOW(cudaMemcpy2DToArrayAsync(a, 4, 1, host + 40, 16, 8, 2, in, s));
  SHOW(cudaMemcpy2DArrayToArray(b, 0, 0, a, 4, 1, 8, 2, within));
  SHOW(cudaMemcpyFromArray(back, b, 0, 0, 48, out)), show(12);
  SHOW(cudaMemcpy2DFromArray(back, 12, a, 4, 0, 8, 3, out)), show(9);
  SHOW(cudaMemcpy2DFromArrayAsync(back, 16, a, 0, 2, 16, 1, out, s)), show(4);
  SHOW(cudaMemcpyFromArray(back, b, 8, 1, 16, out)), show(4);
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 52, in));
  SHOW(cudaMemcpy2DFromArray(back, 16, a, 4, 0, 16, 1, out));
  SHOW(cudaMemcpy2DFromArray(back, 4, a, 0, 0, 16, 2, out));
  SHOW(cudaMemcpy2DFromArray(back, 16, a, 0, 0, 16, 1, in));
  SHOW(cudaMemcpy2DArrayToArray(b, 0, 0, a, 0, 0, 8, 2, in));
  SHOW(cudaMallocArray(&c, &ints, 4, 3, 0x4000));
  SHOW(cudaMallocArray(&c, &ints, 4, 65537));
  SHOW(cudaMallocArray(&c, &ints, 0, 3));
  SHOW(cudaMalloc3DArray(&c, &ints, {4, 4, 16385}));
  SHOW(cudaMalloc3DArray(&c, &ints, {4, 0, 4}));
  SHOW(cudaMalloc3DArray(&c, &ints, {4, 4, 5}, cudaArrayCubemap));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray, resource.res.array.array = a;
  cudaSurfaceObject_t surface;
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaDestroySurfaceObject(0));
  SHOW(cudaFreeArray(a));
  SHOW(cudaFreeArray(b));
  SHOW(cudaFreeArray(nullptr));
}

void pools(cudaStream_t s) {
  cudaMemPool_t first, second;
  SHOW(cudaDeviceGetDefaultMemPool(&first, 0));
  SHOW(cudaDeviceGetMemPool(&second, 0));
  printf("same %d\n", first == second);
  SHOW(cudaDeviceGetDefaultMemPool(&second, 9));
  SHOW(cudaDeviceGetMemPool(&second, 9));
  unsigned long long threshold = 1 << 20;
  SHOW(cudaMemPoolSetAttribute(first, cudaMemPoolAttrReleaseThreshold, &threshold));
  SHOW(cudaMemPoolSetAttribute(first, cudaMemPoolAttrUsedMemCurrent, &threshold));
  SHOW(cudaMemPoolSetAttribute(first, cudaMemPoolAttrUsedMemHigh, &threshold));
  void* piece;
  SHOW(cudaMallocFromPoolAsync(&piece, 64, first, s));
  SHOW(cudaFreeAsync(piece, s));
  SHOW(cudaMallocFromPoolAsync(&piece, 64, nullptr, s));
  SHOW(cudaMemPoolTrimTo(first, 0));
  SHOW(cudaMemPoolTrimTo(nullptr, 0));
}

void managed_and_pinned(cudaStream_t s) {
  char *managed, *pinned, *plain;
  cudaMallocManaged(&managed, 4096), cudaMallocHost(&pinned, 4096), cudaMalloc(&plain, 4096);
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0}, cpu{cudaMemLocationTypeHost, 0},
      absent{cudaMemLocationTypeDevice, 9}, nowhere{cudaMemLocationTypeInvalid, 0};
  SHOW(cudaMemPrefetchAsync(managed, 4096, gpu, 0, s));
  SHOW(cudaMemPrefetchAsync(managed + 8, 8, cpu, 0, s));
  SHOW(cudaMemPrefetchAsync(managed, 4096, nowhere, 0, s));
  SHOW(cudaMemPrefetchAsync(managed, 4096, gpu, 1, s));
  SHOW(cudaMemPrefetchAsync(managed, 8192, gpu, 0, s));
  SHOW(cudaMemPrefetchAsync(pinned, 4096, gpu, 0, s));
  SHOW(cudaMemAdvise(managed, 4096, cudaMemAdviseSetReadMostly, absent));
  SHOW(cudaMemAdvise(managed, 4096, cudaMemAdviseSetPreferredLocation, cpu));
  SHOW(cudaMemAdvise(managed, 4096, cudaMemAdviseSetPreferredLocation, absent));
  SHOW(cudaMemAdvise(managed, 4096, cudaMemAdviseSetAccessedBy, gpu));
  SHOW(cudaMemAdvise(managed, 4096, cudaMemAdviseSetAccessedBy, absent));
  SHOW(cudaMemAdvise(managed, 0, cudaMemAdviseSetReadMostly, gpu));
  SHOW(cudaMemAdvise(managed, 4096, (cudaMemoryAdvise)77, gpu));
  SHOW(cudaMemAdvise(plain, 4096, cudaMemAdviseSetReadMostly, gpu));
  SHOW(cudaStreamAttachMemAsync(s, managed, 0, cudaMemAttachSingle));
  SHOW(cudaStreamAttachMemAsync(s, managed, 8, cudaMemAttachSingle));
  SHOW(cudaStreamAttachMemAsync(s, managed, 0, 64));
  SHOW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachSingle));
  SHOW(cudaHostRegister(managed, 4096, 0));
  SHOW(cudaHostUnregister(pinned));
  cudaFree(managed), cudaFreeHost(pinned), cudaFree(plain);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  for (int i = 0; i < 64; ++i) host[i] = i;
  cudaStream_t s;
  cudaStreamCreate(&s);
  linear_memory(s), boxes(s), arrays(s), pools(s), managed_and_pinned(s);
}
