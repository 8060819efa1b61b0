// The attributes that describe the GPU itself. Those of its slot, and of features that the emulator lacks, are left out.
#include <cstdio>
#include <initializer_list>
struct Range { int first, last; };
int main() {
  for (Range range : {Range{1, 32}, {35, 43}, {45, 49}, {51, 91}, {95, 95}, {97, 101}, {106, 106}, {108, 109}, {111, 111}, {113, 113}, {115, 115}}) {
    for (int attribute = range.first; attribute <= range.last; ++attribute) {
      int value = -1;
      cudaDeviceGetAttribute(&value, (cudaDeviceAttr)attribute, 0);
      printf("%d: %d\n", attribute, value);
    }
  }
}
