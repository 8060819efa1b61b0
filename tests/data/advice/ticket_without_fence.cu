// launch 8 32
// The last block may see a ticket before that block's part of the sum.
__device__ unsigned tickets;
__global__ void total(const float* in, float* out) {
  __shared__ bool is_last;
  out[32 + blockIdx.x * 32 + threadIdx.x] = in[blockIdx.x];
#if FIXED
  __threadfence();
#endif
  __syncthreads();
  if (threadIdx.x == 0)
    is_last = atomicAdd(&tickets, 1) == gridDim.x - 1;
  __syncthreads();
  for (int block = 0; is_last && block < gridDim.x; ++block)
    out[threadIdx.x] += out[32 + block * 32 + threadIdx.x];
}
