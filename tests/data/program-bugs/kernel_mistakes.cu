// Mistakes inside kernels that need a whole program. The first argument chooses one, and the second
// says whether to make it. "<- CASE KIND" marks a line that its finding or warning must name.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>
namespace cg = cooperative_groups;

__global__ void rotate(int* ring, int n, bool fixed) {
  __shared__ int kept[64];
  cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank();
  kept[threadIdx.x] = ring[i] = i;
  for (int round = 0; round < 3; ++round) {
    grid.sync();
    const int next = ring[(i + 64) % n] + kept[63 - threadIdx.x];
    if (fixed || round < 2) grid.sync();
    ring[i] = next;  // <- grid_sync race
  }
}

__global__ void reverse(int* out, const int* flags, bool fixed) {
  __shared__ int cells[64];
  cells[threadIdx.x] = threadIdx.x;
  if (fixed || flags[blockIdx.x] == 0) __syncthreads();
  const int mirrored = cells[63 - threadIdx.x];  // <- odd_block race
  if (threadIdx.x == 0) out[blockIdx.x] = mirrored;
}

__global__ void twice(int* out, int first, int n) {
  const int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] *= 2;
}

__global__ void twice_in_strides(int* out, int n, int stride) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) out[i] *= 2;
}

__global__ void twice_in_one_block(int* out, int n) {
  if (threadIdx.x < n) out[threadIdx.x] *= 2;
}

__global__ void paint(int* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = x;
}

__global__ void total(const int* in, int* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(sum, i < n ? in[i] : 0);
}

__global__ void add_one(int* out, const int* in) {
  out[threadIdx.x] = in[threadIdx.x] + 1;  // <- unset uninitialized-read
}

__global__ void softmax(float* out, float top) {
  float e = expf(100.f + threadIdx.x - top), sum = e;  // <- overflow not-finite
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  out[threadIdx.x] = e / sum;
}

__global__ void spread(int* out, bool fixed) {
  __shared__ int cell[2];
  if (threadIdx.x == 0) cell[0] = 1;
  __syncthreads();
  int value = cell[0];
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  if (fixed) __syncthreads();
  if (threadIdx.x % 32 == 0) cell[threadIdx.x / 32] = value;  // <- repeated race
  __syncthreads();
  if (threadIdx.x == 0) *out = cell[0];
}

__global__ void shifted(int* target, const int* source) {
  const int value = source[threadIdx.x + 1];
  target[threadIdx.x + 1] = value;
}

int main(int, char** words) {
  const auto is = [&](const char* name) { return strcmp(words[1], name) == 0; };
  bool fixed = strcmp(words[2], "fixed") == 0;
  constexpr int many = 30000;
  int *numbers, *other, *unset, n = 1000, one = 1;
  cudaMalloc(&numbers, many * sizeof(int));
  cudaMalloc(&other, many * sizeof(int));
  cudaMalloc(&unset, 32 * sizeof(int));
  cudaMemset(numbers, 0, many * sizeof(int));
  cudaMemset(other, 0, many * sizeof(int));

  if (is("grid_sync")) {
    n = 256;
    void* arguments[] = {&numbers, &n, &fixed};
    cudaLaunchCooperativeKernel((void*)rotate, 4, 64, arguments);
  }
  if (is("odd_block")) {
    cudaMemcpy(other + 14321, &one, sizeof one, cudaMemcpyHostToDevice);
    reverse<<<many, 64>>>(numbers, other, fixed);
  }
  if (is("short")) twice<<<n / 256 + fixed, 256>>>(numbers, 0, n);  // <- short grid-too-small
  for (int first = 0; is("chunks") && first < (fixed ? 1024 : 768); first += 256)
    twice<<<2, 128>>>(numbers, first, n);  // <- chunks grid-too-small
  if (is("tail")) {
    twice<<<3, 256>>>(numbers, 0, n);  // <- tail grid-too-small
    twice_in_strides<<<2, 32>>>(numbers + (fixed ? 768 : 0), fixed ? n - 768 : n, 64);
  }
  if (is("block")) twice_in_one_block<<<1, fixed ? 1024 : 256>>>(numbers, n);  // <- block grid-too-small
  if (is("rows")) paint<<<dim3(7, 3 + fixed), dim3(16, 16)>>>(numbers, 100, 50);  // <- rows grid-too-small
  if (is("sum")) total<<<3 + fixed, 256>>>(numbers, other, n);  // <- sum grid-too-small
  if (is("unset")) add_one<<<1, 32>>>(numbers, fixed ? other : unset);
  if (is("overflow")) softmax<<<1, 32>>>((float*)numbers, fixed ? 131 : 0);
  if (is("repeated")) {
    spread<<<1, 32>>>(numbers, fixed);
    spread<<<1, 64>>>(numbers, fixed);
    spread<<<1, 64>>>(other, fixed);
  }
  if (is("overrun")) shifted<<<1, 32>>>(numbers + many - 32, other + many - 32);
  cudaDeviceSynchronize();
  cudaFree(numbers), cudaFree(other), cudaFree(unset);
}
