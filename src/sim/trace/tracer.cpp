#include "sim/trace/tracer.h"

#include "base/hash.h"

namespace warpscope::sim {
namespace {

/// A float or double operand, as floats.
std::array<float, warp_size> floats_of(const Row* rows, bool is_double) {
  auto values = std::bit_cast<std::array<float, warp_size>>(rows[0].word);
  for (int lane = 0; is_double && lane < warp_size; ++lane) {
    values[lane] = static_cast<float>(
        std::bit_cast<double>(rows[0].word[lane] | uint64_t{rows[1].word[lane]} << 32));
  }
  return values;
}

}  // namespace

Tracer::Tracer(std::shared_ptr<const DeviceLaunch> launch, GlobalMemory memory,
               std::span<const Dim3> group, WarpOrder order)
    : launch_(std::move(launch)),
      memory_(std::move(memory)),
      group_(*launch_, group),
      grid_sync_(group.size() > 1 && group_.is_whole_grid() ? GridSync::spins
                                                            : GridSync::ends_block),
      order_(order),
      notes_(launch_->warp_count()),
      shared_words_(ceil_div(launch_->shared_bytes(), 4)) {}

const Row* Tracer::rows_of(uint32_t warp, uint32_t first_row, Ref ref) const {
  const Warp& held = block().warps()[warp];
  return ref.bank == Bank::registers   ? &held.registers[first_row + ref.slot]
         : ref.bank == Bank::constants ? &launch_->program->constants[ref.slot]
                                       : &held.specials[ref.slot];
}

uint32_t Tracer::choose_warp() {
  const std::vector<Warp>& warps = block().warps();
  const auto count = static_cast<uint32_t>(warps.size());
  uint32_t warp = last_warp_;
  if (order_ == WarpOrder::shuffled) {
    // Each warp runs for a short burst, so that the warps really do drift apart.
    if (const uint64_t dice = random_bits(position_); dice % 8 == 0) warp = dice / 8 % count;
  } else if (position_ > 0 && (order_ == WarpOrder::in_turn || position_ % 8192 == 0)) {
    ++warp;  // Even a greedy warp gives way at last, or one that spins would never end.
  }
  for (uint32_t tried = 0; tried < count; ++tried, ++warp) {
    if (warp >= count) warp = 0;
    if (warps[warp].is_ready()) return last_warp_ = warp;
  }
  block().report_deadlock();
}

void Tracer::run_other_blocks() {
  for (Block& other : group_.blocks().subspan(1)) {
    if (!other.has_finished())
      other.run_a_round(memory_, {.counters = &uncounted_, .grid_sync = grid_sync_});
  }
}

Event Tracer::step(std::vector<Counters>* by_line, Factors* factors) {
  const Program& program = *launch_->program;
  Block& traced = group_.blocks().front();
  Outputs outputs{.counters = &uncounted_, .request = &request_, .grid_sync = grid_sync_};
  Event event;
  if (barrier_may_open_ && traced.open_barriers(memory_, outputs)) {
    event.after_barrier = true;
    if (order_ == WarpOrder::in_turn) last_warp_ = notes_.size() - 1;
  }
  event.warp = choose_warp();
  const Warp& warp = block().warps()[event.warp];
  const Path path = warp.paths.front();
  const Op& op = program.ops[path.pc];
  const Frame& frame = warp.frames[path.frame];
  const LaneMask* const predicates = &warp.predicates[frame.first_predicate];
  const Provenance::Step step{
      .op = op,
      .lanes = path.lanes & (predicates[op.guard] ^ op.guard_flip),
      .first_row = frame.first_row,
      .selected = op.role == Role::select ? predicates[op.source[2].slot] : 0,
      .request = request_};
  latest_ = {&op, step.first_row, step.lanes};
  event.lanes = path.lanes;
  event.line = warp.line_of(program, path);
  if (by_line != nullptr) {
    if (by_line->size() <= static_cast<size_t>(event.line)) by_line->resize(event.line + 1);
    outputs.counters = &(*by_line)[event.line];
  }
  const bool is_double = op.destination[0].wide;
  if (factors != nullptr && (op.role == Role::multiply || op.role == Role::multiply_add)) {
    for (int i = 0; i < 2; ++i)
      (*factors)[i] = floats_of(rows_of(event.warp, step.first_row, op.source[i]), is_double);
  }

  const auto excess = [&] {
    return op.role < Role::load
               ? 0
               : outputs.counters->global().excess + outputs.counters->shared().excess;
  };
  const uint64_t excess_before = excess();
  request_.access.lanes = 0;
  const uint32_t tickets = warp.tickets;
  traced.advance(event.warp, 1, memory_, outputs);
  if (warp.tickets != tickets) run_other_blocks();
  ++position_;
  barrier_may_open_ = op.flow != Flow::next && op.flow != Flow::branch;

  WarpNotes& notes = notes_[event.warp];
  event.effect = notes.provenance.follow(step, warp.registers.size());
  if (event.effect.accumulates) {
    const auto sums = floats_of(rows_of(event.warp, step.first_row, op.destination[0]), is_double);
    if (step.lanes == all_lanes) {
      notes.sum = std::bit_cast<Row>(sums);
    } else {
      for (const int lane : EachLane(step.lanes))
        notes.sum.word[lane] = std::bit_cast<uint32_t>(sums[lane]);
    }
    notes.has_sum |= step.lanes;
  }
  if (request_.access.lanes != 0) {
    event.excess = excess() - excess_before;
    note_request(step, event);
  }
  note_line(op, path.pc, event);
  return event;
}

void Tracer::note_request(const Provenance::Step& step, Event& event) {
  const Channel channel = request_.channel;
  event.channel = channel;
  if (!is_global(channel) && !is_shared(channel)) return;
  WarpNotes& notes = notes_[event.warp];
  (is_global(channel) ? notes.last_global : notes.last_shared)
      .emplace(request_, position_ - 1, event.line, event.warp);
  if (channel != Channel::shared_store && channel != Channel::shared_atomic) return;

  const Op& op = step.op;
  for (const int lane : EachLane(request_.access.lanes)) {
    for (int element = 0; element < op.count; ++element) {
      SharedWord word = notes.provenance.stored_word(step, element, lane);
      word.writer = event.warp * warp_size + lane;
      word.written_at = position_;
      const uint64_t first = (request_.access.address[lane] + element * op.element_bytes) / 4;
      std::fill_n(shared_words_.begin() + first, ceil_div(op.element_bytes, 4), word);
    }
  }
}

void Tracer::note_line(const Op& op, uint32_t pc, Event& event) {
  const Warp& warp = block().warps()[event.warp];
  bool& looped = notes_[event.warp].looped_on_line;
  event.arrives = op.flow != Flow::next && !warp.paths.empty() && !warp.is_ready();
  if (!warp.paths.empty()) {
    const Program& program = *launch_->program;
    Path next = warp.paths.front();
    if (event.arrives) ++next.pc;
    event.next_line = warp.line_of(program, next);
    // A loop on one line counts as a line each time round. The jump back to a `for` line's
    // condition does not, for that line is left before the next jump.
    const bool jumps_back =
        op.flow == Flow::branch && program.ops[next.pc].rank <= program.ops[pc].rank;
    event.ends_line = jumps_back && looped;
    looped = looped || jumps_back;
  }
  if (event.next_line != event.line) looped = false;
  event.ends_line = event.ends_line || event.arrives || event.next_line != event.line;
}

size_t Tracer::memory_bytes() const {
  size_t bytes = memory_.bytes_kept_aside() + shared_words_.size() * sizeof(SharedWord);
  for (const Block& member : group_.blocks()) bytes += member.memory_bytes();
  for (const WarpNotes& notes : notes_) bytes += sizeof notes + notes.provenance.memory_bytes();
  return bytes;
}

bool Tracer::same_state(const Tracer& other) const {
  return position_ == other.position_ && last_warp_ == other.last_warp_ && group_ == other.group_ &&
         notes_ == other.notes_ && shared_words_ == other.shared_words_ &&
         memory_.same_writes(other.memory_);
}

}  // namespace warpscope::sim
