// A correct kernel whose block must be SIDE x SIDE.
#define SIDE 16

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float left[SIDE][SIDE], right[SIDE][SIDE];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * SIDE + y, column = blockIdx.x * SIDE + x;
  float sum = 0;
  for (int base = 0; base < n; base += SIDE) {
    left[y][x] = row < n && base + x < n ? a[row * n + base + x] : 0;
    right[y][x] = column < n && base + y < n ? b[(base + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < SIDE; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}
