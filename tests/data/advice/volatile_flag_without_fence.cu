// launch 2 1
__device__ volatile int ready;
__global__ void hand_over(const float* in, float* out) {
  if (blockIdx.x == 0) {
    out[0] = in[42];
#if FIXED
    __threadfence();
#endif
    ready = 1;
  } else {
    while (ready == 0) {}
    out[1] = out[0];
  }
}
