// Conversions whose text a kernel's printf gives repeatably, also where it does not support them.
#include <cstdio>
__global__ void conversions(int zero, double inf, double nan) {
  printf("[%#x] [%#o] [%#010x] [%.0d] [%08.3d] [%+u] [% x]\n", zero, zero, 255 + zero, zero, 7 + zero, 5 + zero, 5 + zero);
  printf("[%p] [%12p] [%-12p] [%-4c] [%.2s] [%s]\n", (void*)(size_t)zero, (void*)(size_t)(4096 + zero), (void*)(size_t)(4096 + zero), 'x', "abcd", (char*)(size_t)zero);
  printf("[%08.2f] [%E] [%+g] [%G] [%#g] [%#.0f] [%a] [%.2a] [%F]\n", inf, -inf, inf, nan, 1.0 + zero, 3.0 + zero, 1.0 + zero, 1.999 + zero, 1.5 + zero);
  printf("[%hd] [%ld] [%llx] [%lf] [%*d] [%-*d]\n", 70000 + zero, -5L + zero, 255LL + zero, 1.5 + zero, 6 + zero, 42 + zero, 4 + zero, 1 + zero);
  printf("[%.*f]\n", 2 + zero, 1.5 + zero);
  printf("[%zu]\n", (size_t)12 + zero);
  printf("[%d] [%8zd] [%td] [%jd] 100%%\n", 3 + zero, 12L + zero, 13L + zero, 14L + zero);
  printf("[%5s] 100%% [%d]\n", "ab", zero);
  printf("no values, 100%%\n");
  const int none = printf("none\n"), two = printf("two %d %f\n", zero, inf), unused = printf("one %d\n", zero, zero);
  const int star = printf("%*d\n", 3 + zero, zero), percent = printf("%%\n"), size = printf("%zu\n", (size_t)zero);
  printf("returned %d %d %d %d %d %d\n", none, two, unused, star, percent, size);
}
int main() {
  conversions<<<1, 1>>>(0, __builtin_inf(), __builtin_nan(""));
  cudaDeviceSynchronize();
}
