#include "kernels/source/stand_ins.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace warpscope::source {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

// clang-format off
/// The 64-bit types match those of libcu++ under NVRTC.
constexpr auto types = std::to_array<Pair>({
    {"int8_t", "signed char"}, {"uint8_t", "unsigned char"}, {"int16_t", "short"},
    {"uint16_t", "unsigned short"}, {"int32_t", "int"}, {"uint32_t", "unsigned"},
    {"int64_t", "long long"}, {"uint64_t", "unsigned long long"}, {"intptr_t", "long long"},
    {"uintptr_t", "unsigned long long"}, {"ssize_t", "long"}, {"uint", "unsigned"},
    {"ushort", "unsigned short"}, {"ulong", "unsigned long"}, {"u_char", "unsigned char"},
    {"u_int", "unsigned"}, {"u_int8_t", "unsigned char"}, {"u_int32_t", "unsigned"},
    {"u_int64_t", "unsigned long long"}, {"CUtexObject", "unsigned long long"},
    {"CUsurfObject", "unsigned long long"},
});

constexpr auto macros = std::to_array<Pair>({
    {"CHAR_BIT", "8"}, {"CHAR_MIN", "(-128)"}, {"CHAR_MAX", "127"}, {"UCHAR_MAX", "255"},
    {"SHRT_MIN", "(-32768)"}, {"SHRT_MAX", "32767"}, {"USHRT_MAX", "65535"},
    {"INT_MIN", "(-2147483647 - 1)"}, {"INT_MAX", "2147483647"}, {"UINT_MAX", "4294967295U"},
    {"LONG_MIN", "(-9223372036854775807L - 1)"}, {"LONG_MAX", "9223372036854775807L"},
    {"ULONG_MAX", "(~0UL)"}, {"LLONG_MIN", "(-9223372036854775807LL - 1)"},
    {"LLONG_MAX", "9223372036854775807LL"}, {"ULLONG_MAX", "(~0ULL)"}, {"SIZE_MAX", "(~0UL)"},
    {"INT8_MIN", "(-128)"}, {"INT8_MAX", "127"}, {"UINT8_MAX", "255"}, {"INT16_MIN", "(-32768)"},
    {"INT16_MAX", "32767"}, {"UINT16_MAX", "65535"}, {"INT32_MIN", "(-2147483647 - 1)"},
    {"INT32_MAX", "2147483647"}, {"UINT32_MAX", "4294967295U"},
    {"INT64_MIN", "(-9223372036854775807LL - 1)"}, {"INT64_MAX", "9223372036854775807LL"},
    {"UINT64_MAX", "(~0ULL)"}, {"RAND_MAX", "2147483647"},
    {"FLT_MIN", "0x1p-126f"}, {"FLT_MAX", "0x1.fffffep127f"}, {"FLT_EPSILON", "0x1p-23f"},
    {"DBL_MIN", "0x1p-1022"}, {"DBL_MAX", "0x1.fffffffffffffp1023"}, {"DBL_EPSILON", "0x1p-52"},
    {"INFINITY", "__builtin_bit_cast(float, 0x7f800000)"},
    {"HUGE_VALF", "__builtin_bit_cast(float, 0x7f800000)"},
    {"HUGE_VAL", "__builtin_bit_cast(double, 0x7ffULL << 52)"},
    {"NAN", "__builtin_bit_cast(float, 0x7fc00000)"},
    {"M_E", "2.7182818284590452354"}, {"M_LOG2E", "1.4426950408889634074"},
    {"M_LOG10E", "0.43429448190325182765"}, {"M_LN2", "0.69314718055994530942"},
    {"M_LN10", "2.30258509299404568402"}, {"M_PI", "3.14159265358979323846"},
    {"M_PI_2", "1.57079632679489661923"}, {"M_PI_4", "0.78539816339744830962"},
    {"M_1_PI", "0.31830988618379067154"}, {"M_2_PI", "0.63661977236758134308"},
    {"M_2_SQRTPI", "1.12837916709551257390"}, {"M_SQRT2", "1.41421356237309504880"},
    {"M_SQRT1_2", "0.70710678118654752440"},
    {"NULL", "0"}, {"PRIu64", "\"llu\""}, {"PRId64", "\"lld\""},
    {"CUDART_VERSION", "(__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)"},
});

/// What NVRTC has built in, but not in namespace std.
constexpr std::string_view global_names =
    "size_t ptrdiff_t printf memcpy memset abs fabs fabsf sqrt sqrtf cbrt exp expf exp2 expm1 log logf "
    "log2 log10 log1p pow powf sin sinf cos cosf tan asin acos atan atan2 sinh cosh tanh erf erfc "
    "floor ceil round trunc rint fmod fmin fmax fma hypot copysign isnan isinf isfinite signbit";

/// The names that each header of libcu++ provides.
constexpr auto library_names = std::to_array<Pair>({
    {"limits", "numeric_limits"},
    {"array", "array"},
    {"utility", "pair make_pair swap"},
    {"type_traits", "is_same is_same_v enable_if enable_if_t conditional conditional_t is_integral "
                    "is_integral_v is_floating_point is_floating_point_v true_type false_type"},
});

/// Templates that only the host uses, but whose objects may be members of a kernel's structure.
/// Each is replaced by a structure with as many pointers as the one in libstdc++ has.
constexpr auto host_templates = std::to_array<Pair>({
    {"unique_ptr", "1"}, {"shared_ptr", "2"}, {"weak_ptr", "2"}, {"vector", "3"}, {"list", "3"},
    {"function", "4"}, {"basic_string", "4"}, {"map", "6"}, {"set", "6"}, {"unordered_map", "7"},
    {"unordered_set", "7"}, {"deque", "10"},
});
// clang-format on

/// <cub/cub.cuh> has host code, so its block-level and warp-level parts are included one by one,
/// according to the names that the code uses.
constexpr auto cub_parts = std::to_array<Pair>({{"BlockReduce", "block/block_reduce"},
                                                {"BlockScan", "block/block_scan"},
                                                {"BlockLoad", "block/block_load"},
                                                {"BlockStore", "block/block_store"},
                                                {"BlockRadixSort", "block/block_radix_sort"},
                                                {"WarpReduce", "warp/warp_reduce"},
                                                {"WarpScan", "warp/warp_scan"}});

std::string standard_library(const std::set<std::string_view>& words) {
  std::string includes;
  std::string members;
  for (const std::string_view name : split(global_names, ' ')) {
    if (words.contains(name)) members += fmt::format("using ::{};\n", name);
  }
  for (const auto& [name, type] : types) {
    if (words.contains(name)) members += fmt::format("using ::{};\n", name);
  }
  for (const auto& [name, comparison] : {Pair{"min", "b < a"}, Pair{"max", "a < b"}}) {
    if (!words.contains(name)) continue;
    members += fmt::format(
        "template <class T> __device__ constexpr const T& {}(const T& a, const T& b) {{ return {} "
        "? b : a; }}\n",
        name, comparison);
  }
  for (const auto& [header, names] : library_names) {
    for (const std::string_view name : split(names, ' ')) {
      if (!words.contains(name)) continue;
      includes += fmt::format("#include <cuda/std/{}>\n", header);
      members += fmt::format("using ::cuda::std::{};\n", name);
    }
  }
  for (const auto& [name, pointers] : host_templates) {
    if (words.contains(name))
      members +=
          fmt::format("template <class...> struct {} {{ void* opaque[{}]; }};\n", name, pointers);
  }
  if (words.contains("string")) members += "struct string { void* opaque[4]; };\n";
  return fmt::format("{}namespace std {{\n{}}}\n", includes, members);
}

}  // namespace

bool is_stand_in_macro(std::string_view name) {
  return std::ranges::find(macros, name, &Pair::first) != macros.end();
}

bool has_stand_in(std::string_view name) {
  return standard_library({name}) != standard_library({});
}

std::string stand_ins_for(const std::set<std::string_view>& words) {
  std::string code = "#define __linux__ 1\n";
  for (const auto& [name, type] : types) {
    if (words.contains(name)) code += fmt::format("typedef {} {};\n", type, name);
  }
  if (words.contains("std")) code += standard_library(words);
  for (const auto& [name, header] : cub_parts) {
    if (words.contains("cub") && words.contains(name))
      code += fmt::format("#include <cub/{}.cuh>\n", header);
  }
  for (const auto& [name, value] : macros) {
    if (words.contains(name))
      code += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, value);
  }
  return code;
}

}  // namespace warpscope::source
