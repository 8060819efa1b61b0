// launch 1 64
// The last warp is trusted to run in lockstep, under a condition that the other warp fails.
__device__ void finish(volatile float* s, int t) {
#if FIXED
  for (int i = 1; t == 0 && i < 64; ++i) s[0] += s[i];
#else
  s[t] += s[t + 32];
  s[t] += s[t + 16];
  s[t] += s[t + 8];
  s[t] += s[t + 4];
  s[t] += s[t + 2];
  s[t] += s[t + 1];
#endif
}
__global__ void total(const float* in, float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) finish(s, threadIdx.x);
  if (threadIdx.x == 0) out[0] = s[0];
}
