// launch 4 64
__global__ void histogram(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if FIXED
  atomicAdd(&out[i % 7], in[i]);
#else
  out[i % 7] += in[i];
#endif
}
