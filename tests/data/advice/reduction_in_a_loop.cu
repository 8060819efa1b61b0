// launch 2 128
// The barrier belongs behind the condition, and not under it.
__global__ void total(const float* in, float* out) {
  __shared__ float s[128];
  const int t = threadIdx.x;
  s[t] = in[blockIdx.x * 128 + t];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) {
      s[t] += s[t + half];
    }
#if FIXED
    __syncthreads();
#endif
  }
  if (t == 0) out[blockIdx.x] = s[0];
}
