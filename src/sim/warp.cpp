#include "sim/warp.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

namespace warpscope::sim {

void Warp::move(const Program& program, Path& path, uint32_t pc) {
  const Op& next = program.ops[pc];
  const bool loops_back = next.rank <= program.ops[path.pc].rank;
  // Lanes that go round again wait at the loop's end for those still in its body.
  path.rank = loops_back ? next.loop_end : next.rank;
  path.pc = pc;
  path.wait = Wait::nothing;
  path.awaited = 0;
  // Lanes that spin may be waiting for a lock that other lanes of this warp hold, so they give way.
  if (loops_back && polls >= polls_before_yielding) {
    polls = 0;
    path.ticket = ++tickets;
  }
}

void Warp::order_paths() {
  for (size_t i = 1; i < paths.size(); ++i) {
    Path& later = paths[i];
    for (Path& earlier : std::span(paths).first(i)) {
      if (earlier.lanes == 0 || later.lanes == 0 ||
          std::tie(earlier.pc, earlier.frame, earlier.wait, earlier.awaited) !=
              std::tie(later.pc, later.frame, later.wait, later.awaited)) {
        continue;
      }
      earlier.lanes |= std::exchange(later.lanes, 0);
      earlier.rank = std::max(earlier.rank, later.rank);
      earlier.ticket = std::min(earlier.ticket, later.ticket);
    }
  }
  std::erase_if(paths, [](const Path& path) { return path.lanes == 0; });
  std::ranges::sort(paths, {}, [&](const Path& path) {
    return std::tuple(path.wait, path.ticket, ~frames[path.frame].depth, path.rank, path.lanes);
  });
}

uint32_t Warp::open_frame(const Program& program, const Frame& frame) {
  const Routine& routine = program.routines[frame.routine];
  const auto grow = [](auto& storage, size_t size) {
    storage.resize(std::max(storage.size(), size));
  };
  grow(registers, frame.first_row + routine.rows);
  grow(predicates, frame.first_predicate + routine.predicates);
  grow(local, size_t{frame.first_local_byte + routine.local_bytes} * warp_size);
  predicates[frame.first_predicate + true_predicate] |= frame.lanes;

  const auto index =
      static_cast<uint32_t>(std::ranges::find(frames, 0U, &Frame::lanes) - frames.begin());
  grow(frames, index + 1);
  frames[index] = frame;
  return index;
}

int Warp::line_of(const Program& program, const Path& path) const {
  int line = program.ops[path.pc].line;
  for (const Frame* frame = &frames[path.frame]; line == 0 && frame->depth > 0;
       frame = &frames[frame->caller]) {
    line = program.ops[frame->call_pc].line;
  }
  return line;
}

}  // namespace warpscope::sim
