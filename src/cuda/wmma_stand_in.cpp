#include "cuda/wmma_stand_in.h"

namespace warpscope::cuda {

// The header calls the compiler's intrinsics, under the names that clang also uses. Inline PTX
// would hide from the optimiser which memory is accessed, and the kernels would no longer be the
// ones that were measured.
const char* wmma_stand_in() {
  return R"(#pragma once
#include <cuda_fp16.h>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
namespace precision { struct tf32; }
enum layout_t { mem_row_major, mem_col_major };

// A lane's share of a matrix. Only these shapes exist here.
template <class Use, int M, int N, int K, class Element, class Layout = void> struct fragment;
template <class Use> struct fragment<Use, 16, 16, 16, half, row_major> { int words[8]; };
template <class Use> struct fragment<Use, 16, 16, 8, precision::tf32, row_major> { int words[4]; };
template <int K> struct fragment<accumulator, 16, 16, K, float> {
  static constexpr int num_elements = 8;
  float x[num_elements];
};

template <class Use> using Fp16Input = fragment<Use, 16, 16, 16, half, row_major>;
template <class Use> using Tf32Input = fragment<Use, 16, 16, 8, precision::tf32, row_major>;
template <int K> using Sums = fragment<accumulator, 16, 16, K, float>;

#define WARPSCOPE_INLINE __device__ __forceinline__

template <int K> WARPSCOPE_INLINE void fill_fragment(Sums<K>& sums, float value) {
#pragma unroll
  for (int i = 0; i < sums.num_elements; ++i) sums.x[i] = value;
}

// In the intrinsics, a layout of 0 means that all matrices are stored by rows.
WARPSCOPE_INLINE void load_matrix_sync(Fp16Input<matrix_a>& a, const half* from, unsigned stride) {
  __hmma_m16n16k16_ld_a(a.words, (const int*)from, stride, 0);
}
WARPSCOPE_INLINE void load_matrix_sync(Fp16Input<matrix_b>& b, const half* from, unsigned stride) {
  __hmma_m16n16k16_ld_b(b.words, (const int*)from, stride, 0);
}
WARPSCOPE_INLINE void mma_sync(Sums<16>& d, const Fp16Input<matrix_a>& a,
                               const Fp16Input<matrix_b>& b, const Sums<16>& c) {
  __hmma_m16n16k16_mma_f32f32(d.x, a.words, b.words, c.x, 0, 0);
}
WARPSCOPE_INLINE void store_matrix_sync(float* to, const Sums<16>& sums, unsigned stride,
                                        layout_t layout) {
  if (layout == mem_row_major) __hmma_m16n16k16_st_c_f32(to, sums.x, stride, 0);
  else __hmma_m16n16k16_st_c_f32(to, sums.x, stride, 1);
}

#if __CUDA_ARCH__ >= 800
WARPSCOPE_INLINE float __float_to_tf32(float value) {
  asm("{ .reg .b32 bits; cvt.rna.tf32.f32 bits, %1; mov.b32 %0, bits; }" : "=f"(value) : "f"(value));
  return value;
}
WARPSCOPE_INLINE void load_matrix_sync(Tf32Input<matrix_a>& a, const float* from, unsigned stride) {
  __mma_tf32_m16n16k8_ld_a(a.words, (const int*)from, stride, 0);
}
WARPSCOPE_INLINE void load_matrix_sync(Tf32Input<matrix_b>& b, const float* from, unsigned stride) {
  __mma_tf32_m16n16k8_ld_b(b.words, (const int*)from, stride, 0);
}
WARPSCOPE_INLINE void mma_sync(Sums<8>& d, const Tf32Input<matrix_a>& a,
                               const Tf32Input<matrix_b>& b, const Sums<8>& c) {
  __mma_tf32_m16n16k8_mma_f32(d.x, a.words, b.words, c.x, 0, 0);
}
WARPSCOPE_INLINE void store_matrix_sync(float* to, const Sums<8>& sums, unsigned stride,
                                        layout_t layout) {
  if (layout == mem_row_major) __mma_m16n16k8_st_c_f32(to, sums.x, stride, 0);
  else __mma_m16n16k8_st_c_f32(to, sums.x, stride, 1);
}
#endif

#undef WARPSCOPE_INLINE

}  // namespace nvcuda::wmma
)";
}

}  // namespace warpscope::cuda
