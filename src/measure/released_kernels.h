#pragma once

#include <array>
#include <string_view>

namespace warpscope {

/// A recording of version 1 names a kernel's code by the hash of its exact text. This table gives
/// the hash of the tokens for each text that a built-in kernel had then, so that such a recording
/// still applies after the kernel's comments have changed. The table never changes.
struct ReleasedKernel {
  std::string_view text_hash;
  std::string_view token_hash;
};

constexpr auto kernels_of_version_1 = std::to_array<ReleasedKernel>({
    {"98176f6fd9cd126b", "2f64ccaaff65f84a"},  // copy-strided
    {"218bfdddc3ec8e72", "15aeebe7710ba498"},  // heat
    {"2532f74d39752eb1", "85c62bdf54b9808b"},  // histogram
    {"959c7107aa8353a1", "43203367b3f9dd55"},  // image-filter
    {"fb65df3d7da7eb17", "34cbe7f9bfc8f697"},  // matmul-best
    {"9c7a3536dbe509d0", "35888cc91e89e57a"},  // matmul-coarsened
    {"36bdbe10cd6628f8", "e381f767c7d7b645"},  // matmul-double
    {"08d33725fd535d2e", "2378f93bf669b1a5"},  // matmul-half-inputs
    {"c34c8fba7cf3d404", "a393ace288d6874f"},  // matmul-half-mma
    {"386ab3bdbf37bea0", "ae3b104892c0939f"},  // matmul-half-swizzled
    {"e597fdc2dcd375c6", "036eef8efa6d7503"},  // matmul-half
    {"844dbf8622204317", "695da532b4fcf399"},  // matmul-naive
    {"34161b746f1fc458", "f8a73a1cc266c0af"},  // matmul-registers
    {"8faecbf050c6dbc6", "9805c01c95d4b30c"},  // matmul-tensor
    {"04c9837a04f7a9fc", "b7999de67e4a5fae"},  // matmul-tiled
    {"b440b39d8ad3cd95", "103146bdddfd4e22"},  // matmul-uncoalesced
    {"cecbf447107451d3", "7d53c050029d0aef"},  // matmul-vectorised
    {"b2d084581305783e", "4618b3cf117933bf"},  // matmul-warp-tiled
    {"fff1eb9a920418b3", "3e50f70893c09e2e"},  // reduce-divergent
    {"5905a29ce52ab435", "365bb0d5b5042051"},  // reduce-sequential
    {"af8b028a28fe54ba", "fcfe3ed0e7dae9b6"},  // reduce-shuffle
    {"0a78b14f377db503", "a7fda49646272886"},  // reduce-strided
    {"e30603a16d902184", "d888fd5a2cd223af"},  // scan
    {"5a7a63c7e1356b5b", "fe3290a284569458"},  // transpose-naive
    {"449b6bf9aa238162", "fcda3cff495cab1a"},  // transpose-padded
    {"bd0e998f15112267", "2826ada2fe5380c2"},  // transpose-tiled
    {"c3d4657010995ae8", "71f9f897f00cb6e0"},  // vector-add
});

}  // namespace warpscope
