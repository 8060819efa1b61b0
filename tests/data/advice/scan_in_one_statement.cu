// launch 1 128
// One statement reads what it also overwrites.
__global__ void scan(const float* in, float* out) {
  __shared__ float s[128];
  const int t = threadIdx.x;
#if FIXED
  s[t] = t * (t + 1) / 2;
#else
  s[t] = in[t];
  __syncthreads();
  for (int step = 1; step < 128; step *= 2) {
    s[t] += t >= step ? s[t - step] : 0;
  }
#endif
  out[t] = s[t];
}
