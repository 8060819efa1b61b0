#include "runtime/vector_clock.h"

#include <algorithm>

namespace warpscope::runtime {

bool VectorClock::includes(OperationId id) const {
  const auto reaches = [&](int stream) {
    const auto found = streams.find(stream);
    return found != streams.end() && found->second.id.number >= id.number;
  };
  return reaches(id.stream) || (id.is_blocking && reaches(0));
}

bool VectorClock::includes_all(const VectorClock& other) const {
  return std::ranges::all_of(other.streams,
                             [&](const auto& entry) { return includes(entry.second.id); });
}

void VectorClock::join(const VectorClock& other) {
  for (const auto& [number, theirs] : other.streams) {
    if (Latest& own = streams[number]; theirs.id.number > own.id.number) own = theirs;
  }
  ms = std::max(ms, other.ms);
}

void VectorClock::shorten(const VectorClock& host) {
  const auto default_stream = streams.find(0);
  const uint64_t covered = default_stream == streams.end() ? 0 : default_stream->second.id.number;
  std::erase_if(streams, [&](const auto& entry) {
    const OperationId& id = entry.second.id;
    return host.includes(id) || (id.is_blocking && id.number < covered);
  });
}

std::vector<uint32_t> VectorClock::calls_beyond(const VectorClock& other) const {
  std::vector<uint32_t> calls;
  for (const auto& [number, own] : streams) {
    if (own.call && !other.includes(own.id)) calls.push_back(*own.call);
  }
  return calls;
}

}  // namespace warpscope::runtime
