// launch 3 8
// The lock is given back before the sum is visible.
__device__ int mutex;
__device__ void lock() {
  while (atomicCAS(&mutex, 0, 1) != 0) {}
}
__device__ void unlock() { atomicExch(&mutex, 0); }
__global__ void total(const float* in, float* out) {
  lock();
  out[0] += in[threadIdx.x];
#if FIXED
  __threadfence();
#endif
  unlock();
}
