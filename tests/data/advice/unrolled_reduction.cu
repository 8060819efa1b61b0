// launch 1 128
// No step waits for the one before it.
#if FIXED
#define WAIT __syncthreads()
#else
#define WAIT
#endif
__global__ void total(const float* in, float* out) {
  __shared__ float s[128];
  const int t = threadIdx.x;
  s[t] = in[t];
  WAIT;
  if (t < 64) s[t] += s[t + 64];
  WAIT;
  if (t < 32) s[t] += s[t + 32];
  WAIT;
  if (t < 16)
    s[t] += s[t + 16];
  WAIT;
  if (t < 8) out[t] = s[t] + s[t + 8];
}
