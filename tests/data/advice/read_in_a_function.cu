// launch 1 96
// The write is in the kernel, and the read in a function that only some threads call.
__device__ float neighbours(const float* s, int t) {
  return s[t - 1] + s[t + 1];
}
__global__ void stencil(const float* in, float* out) {
  __shared__ float s[96];
  const int t = threadIdx.x;
  s[t] = in[t];
#if FIXED
  __syncthreads();
#endif
  if (t > 0 && t < 95)
    out[t] = neighbours(s, t);
}
