// The arrays hold float4 values, and each thread has two sums, neither of which is a dot product.
__global__ void attract(const float4* bodies, float4* pulls) {
  __shared__ float4 near[32];
  const float4 me = near[threadIdx.x] = bodies[threadIdx.x];
  __syncthreads();
  float4 pull{};
  for (const float4 other : near) {
    const float dx = other.x - me.x, dy = other.y - me.y, r = rsqrtf(dx * dx + dy * dy + 0.5f);
    pull.x += dx * other.w * r * r * r, pull.y += dy * other.w * r * r * r;
  }
  pulls[threadIdx.x] = pull;
}

int main() {
  float4 bodies[32], *in, *out;
  for (int i = 0; i < 32; ++i) bodies[i] = {float(i % 6), float(i / 6), 0, 1};
  cudaMalloc(&in, sizeof bodies), cudaMalloc(&out, sizeof bodies);
  cudaMemcpy(in, bodies, sizeof bodies, cudaMemcpyHostToDevice);
  attract<<<1, 32>>>(in, out);
  cudaDeviceSynchronize();
}
