#include "sim/trace/history.h"

#include <bitset>

namespace warpscope::sim {
namespace {

/// The lanes that touched `location` in the step that gave `event`.
LaneMask lanes_at(const Tracer& tracer, const Event& event, Location location) {
  if (!event.channel) return 0;
  const Channel channel = *event.channel;
  if (location.in_shared ? !is_shared(channel) : !is_global(channel) && channel != Channel::texture)
    return 0;
  const arch::WarpAccess& access = tracer.request().access;
  LaneMask lanes = 0;
  for (const int lane : EachLane(access.lanes)) {
    if (location.address - access.address[lane] < access.width) lanes |= lane_bit(lane);
  }
  return lanes;
}

}  // namespace

ValueLifetime history_of(const BlockTrace& trace, Location location, uint64_t position,
                         const std::stop_token& stop) {
  uint64_t start = 0;
  if (location.in_shared) {
    // Several small elements share a word, and only whole words remember their last write.
    const Tracer now = trace.state_at(position);
    start = std::max(now.shared_words().at(location.address / 4).written_at, 1U) - 1;
    Tracer writer = trace.state_at(start);
    if (start < trace.length() && lanes_at(writer, writer.step(), location) == 0) start = 0;
  }
  ValueLifetime history;
  std::bitset<1024> has_read;
  for (Tracer tracer = trace.state_at(start); tracer.position() < trace.length();) {
    check_cancelled(stop);
    const Event event = tracer.step();
    const LaneMask lanes = lanes_at(tracer, event, location);
    if (lanes == 0) continue;
    const auto touch = [&](int lane) {
      return ThreadAccess{static_cast<uint32_t>(event.warp * warp_size + lane), event.line,
                          tracer.position()};
    };
    if (tracer.request().access.store) {
      if (history.write && tracer.position() > position) break;
      history = {.write = touch(std::bit_width(lanes) - 1)};  // The highest lane's value stays.
      has_read.reset();
      continue;
    }
    for (const int lane : EachLane(lanes)) {
      if (!has_read[touch(lane).thread]) history.reads.push_back(touch(lane));
      has_read.set(touch(lane).thread);
    }
  }
  return history;
}

bool writes(Tracer block, Location location, const std::stop_token& stop) {
  while (!block.block().has_finished()) {
    check_cancelled(stop);
    const Event event = block.step();
    if (lanes_at(block, event, location) != 0 && block.request().access.store) return true;
  }
  return false;
}

}  // namespace warpscope::sim
