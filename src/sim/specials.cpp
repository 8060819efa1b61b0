#include "sim/specials.h"

#include <algorithm>

#include "sim/address.h"

namespace warpscope::sim {
namespace {

struct Place {
  const DeviceLaunch& launch;
  Dim3 block_index;
  uint32_t warp;
  int lane;
};

struct Special {
  std::string_view name;
  Dim3 (*value)(const Place&);  ///< Only x counts if the name has no .x, .y or .z.
};

constexpr auto specials = std::to_array<Special>({
    {"%tid", [](const Place& at) { return at.launch.block.index_of(at.warp * 32 + at.lane); }},
    {"%ntid", [](const Place& at) { return at.launch.block; }},
    {"%ctaid", [](const Place& at) { return at.block_index; }},
    {"%nctaid", [](const Place& at) { return at.launch.grid; }},
    {"%laneid", [](const Place& at) { return Dim3{static_cast<uint32_t>(at.lane)}; }},
    {"%warpid", [](const Place& at) { return Dim3{at.warp}; }},
    {"%nwarpid",
     [](const Place& at) {
       return Dim3{static_cast<uint32_t>(at.launch.generation.warps_per_sm)};
     }},
    {"%smid",
     [](const Place& at) {
       return Dim3{
           static_cast<uint32_t>(at.launch.grid.linear_of(at.block_index) % at.launch.sm_count)};
     }},
    {"%nsmid", [](const Place& at) { return Dim3{at.launch.sm_count}; }},
    {"%lanemask_eq", [](const Place& at) { return Dim3{lane_bit(at.lane)}; }},
    {"%lanemask_lt", [](const Place& at) { return Dim3{first_lanes(at.lane)}; }},
    {"%lanemask_le", [](const Place& at) { return Dim3{first_lanes(at.lane + 1)}; }},
    {"%lanemask_ge", [](const Place& at) { return Dim3{~first_lanes(at.lane)}; }},
    {"%lanemask_gt", [](const Place& at) { return Dim3{~first_lanes(at.lane + 1)}; }},
    {"%dynamic_smem_size", [](const Place& at) { return Dim3{at.launch.dynamic_shared_bytes}; }},
    {"%reserved_smem_offset_1", [](const Place&) { return Dim3{reserved_shared_offset}; }},
    {"%total_smem_size",
     [](const Place& at) { return Dim3{static_cast<uint32_t>(at.launch.shared_bytes())}; }},
});

const Special* find_special(std::string_view name) {
  const auto found = std::ranges::find(specials, name.substr(0, name.find('.')), &Special::name);
  return found == specials.end() ? nullptr : &*found;
}

}  // namespace

bool is_special(std::string_view name) { return find_special(name) != nullptr; }

bool follows_block(std::string_view name) { return name.starts_with("%ctaid") || name == "%smid"; }

Row special_row(std::string_view name, const DeviceLaunch& launch, Dim3 block_index,
                uint32_t warp) {
  const auto axis = name.ends_with(".y") ? &Dim3::y : name.ends_with(".z") ? &Dim3::z : &Dim3::x;
  Row row{};
  if (name.starts_with("%ctaid")) {
    row.word.fill(block_index.*axis);
    return row;
  }
  const Special& special = *find_special(name);
  for (int lane = 0; lane < warp_size; ++lane) {
    row.word[lane] = special.value({launch, block_index, warp, lane}).*axis;
  }
  return row;
}

}  // namespace warpscope::sim
