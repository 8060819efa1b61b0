#include "sim/check/shared_aliases.h"

#include <algorithm>

namespace warpscope::sim {
namespace {

bool is_dynamic(const TaggedArray& array) {
  return array.space == ptx::Space::shared && array.extent.bytes == 0;
}

}  // namespace

SharedAliases::SharedAliases(const DeviceLaunch& launch)
    : launch_(launch),
      has_several_names_(std::ranges::count_if(launch.program->arrays, is_dynamic) > 1) {}

void SharedAliases::start_block() {
  bytes_.assign(has_several_names_ ? launch_.shared_bytes() : 0, {});
}

std::optional<Violation> SharedAliases::note(const Context& context, const Op& op,
                                             const MemoryAccess& access, Mark mark) {
  const std::vector<TaggedArray>& arrays = launch_.program->arrays;
  if (access.array == 0 || !is_dynamic(arrays[access.array - 1])) return std::nullopt;
  std::optional<Violation> found;
  for (const int lane : EachLane(access.lanes)) {
    mark.thread = context.warp_index * warp_size + lane;
    for (Byte& byte : std::span(bytes_).subspan(access.low.word[lane], access.width)) {
      const bool is_other = byte.last.array != access.array;
      if (op.role != Role::store && byte.lost.array == access.array && !found) {
        found = Violation{.kind = Violation::Kind::shared_alias,
                          .parties = {{.mark = byte.lost.mark}, {.mark = byte.last.mark}},
                          .space = ptx::Space::shared,
                          .address = access.low.word[lane],
                          .array = &arrays[access.array - 1],
                          .other_array = &arrays[byte.last.array - 1],
                          .further_lines = {mark.line}};
      }
      if (op.role != Role::store) byte.is_read_as_other = byte.is_read_as_other || is_other;
      if (op.role == Role::load) continue;
      if (is_other) byte.lost = byte.is_read_as_other ? Write{} : byte.last;
      byte.last = {access.array, mark};
      byte.is_read_as_other = false;
    }
  }
  return found;
}

}  // namespace warpscope::sim
