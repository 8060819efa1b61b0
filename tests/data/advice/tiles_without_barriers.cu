// launch 2x2 8x8
// Both barriers of a tiled matrix multiplication are missing, and two tiles are affected.
#define tx threadIdx.x
__global__ void product(const float* in, float* out) {
  __shared__ float a[8][8], b[8][8];
  const int ty = threadIdx.y, row = blockIdx.y * 8 + ty, column = blockIdx.x * 8 + tx;
  float sum = 0;
  for (int tile = 0; tile < 16; tile += 8) {
    a[ty][tx] = in[row * 16 + tile + tx];
    b[ty][tx] = in[(tile + ty) * 16 + column];
#if FIXED
    __syncthreads();
#endif
    if (row < 16 && column < 16) {
      for (int k = 0; k < 8; ++k) {
        const float left = a[ty][k];
        sum += left * b[k][tx];
      }
    }
#if FIXED
    __syncthreads();
#endif
  }
  out[row * 16 + column] = sum;
}
