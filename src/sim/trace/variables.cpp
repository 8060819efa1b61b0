#include "sim/trace/variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/text.h"
#include "sim/flow.h"

namespace warpscope::sim {
namespace {

using TypeKind = ptx::SourceType::Kind;

/// Reads the variables of one lane in one frame.
class FrameReader {
 public:
  FrameReader(const Tracer& state, const Warp& warp, const Frame& frame, uint32_t pc, int lane)
      : state_(state),
        program_(*state.launch().program),
        routine_(program_.routines[frame.routine]),
        warp_(warp),
        frame_(frame),
        position_(pc - routine_.first_op),
        lane_(lane),
        predecessors_(routine_.op_count) {
    for (uint32_t from = 0; from < routine_.op_count; ++from) {
      for (const uint32_t to : successors(program_, routine_.first_op + from)) {
        predecessors_[to - routine_.first_op].push_back(from);
      }
    }
  }

  std::vector<VariableValue> read(const std::vector<ptx::SourceVariable>& variables) const {
    std::vector<VariableValue> values;
    for (const bool parameters : {false, true}) {
      for (const ptx::SourceVariable& variable : variables) {
        const ptx::SourceType& type = variable.type;
        const bool is_buffer = type.is_pointer && variable.is_parameter && frame_.depth == 0;
        if (variable.is_parameter != parameters || !in_ops(variable.scope).contains(position_) ||
            is_buffer ||
            (!type.is_pointer &&
             (type.kind == TypeKind::other || type.kind == TypeKind::texture)) ||
            (!type.is_pointer && !type.extents.empty() && local_of(variable) == nullptr)) {
          continue;
        }
        values.push_back({variable.name, value_of(variable)});
      }
    }
    return values;
  }

 private:
  /// Debug information counts PTX instructions, but positions here count the routine's Ops.
  ptx::CodeRange in_ops(ptx::CodeRange range) const {
    const std::vector<uint32_t>& pcs = routine_.instruction_pcs;
    for (uint32_t* const bound : {&range.begin, &range.end})
      *bound = *bound < pcs.size() ? pcs[*bound] - routine_.first_op : UINT32_MAX;
    return range;
  }

  /// The register that `variable` moves to on the way into `position`, from `previous`.
  std::optional<uint32_t> binding(const ptx::SourceVariable& variable, uint32_t previous,
                                  uint32_t position) const {
    const Op& op = program_.ops[routine_.first_op + previous];
    for (const auto& place : variable.registers) {
      const ptx::CodeRange range = in_ops(place.range);
      const uint32_t reg = place.reg;
      const ptx::Operand* const result =
          op.destination_count > 0 && op.ordering != Ordering::asynchronous
              ? op.instruction->operands.data()
              : nullptr;
      const auto is_it = [&](const ptx::Operand& one) {
        return one.kind == ptx::Operand::Kind::reg && one.index == reg;
      };
      const bool writes =
          result != nullptr && (is_it(*result) || std::ranges::any_of(result->parts, is_it));
      if ((writes && range.contains(position)) || (position > 0 && range.begin == position))
        return reg;
    }
    return std::nullopt;
  }

  /// DWARF's ranges follow the text of the code, and so are wrong on the far side of a branch.
  /// This follows its flow instead, back to the places where the variable was last set.
  std::optional<uint32_t> current_register(const ptx::SourceVariable& variable) const {
    std::set<uint32_t> found;
    std::vector<bool> seen(predecessors_.size());
    for (std::vector<uint32_t> pending{position_}; !pending.empty();) {
      const uint32_t position = pending.back();
      pending.pop_back();
      if (position == 0) return std::nullopt;
      for (const uint32_t previous : predecessors_[position]) {
        if (const auto reg = binding(variable, previous, position)) {
          found.insert(*reg);
        } else if (!seen[previous]) {
          seen[previous] = true;
          pending.push_back(previous);
        }
      }
    }
    if (found.size() == 1) return *found.begin();
    for (const auto& [range, reg] : variable.registers) {
      if (in_ops(range).contains(position_)) return reg;
    }
    return std::nullopt;
  }

  const Extent* local_of(const ptx::SourceVariable& variable) const {
    for (const auto& [index, extent] : routine_.locals) {
      if (extent.symbol == variable.symbol) return &extent;
    }
    return nullptr;
  }

  std::optional<uint64_t> bits_of(const ptx::SourceVariable& variable, uint64_t element) const {
    if (variable.constant) return variable.constant;
    const uint64_t bytes = variable.type.is_pointer ? 8 : std::min(variable.type.bytes, 8);
    const uint64_t offset = variable.offset + element * bytes;
    uint64_t bits = 0;
    if (const Extent* const local = local_of(variable);
        local != nullptr && offset + bytes <= local->bytes) {
      for (uint32_t byte = 0; byte < bytes; ++byte) {
        const uint32_t at = frame_.first_local_byte + local->offset + offset + byte;
        bits |= uint64_t{warp_.local[local_index(at, lane_)]} << (8 * byte);
      }
      return bits;
    }
    for (const Extent& parameter : program_.parameters) {
      if (parameter.symbol != variable.symbol || offset + bytes > parameter.bytes) continue;
      std::memcpy(&bits, &state_.launch().parameters[parameter.offset + offset], bytes);
      return bits;
    }
    const auto reg = current_register(variable);
    if (!reg) return std::nullopt;
    const Ref place = routine_.register_places[*reg];
    if (place.bank == Bank::predicates) {
      return has_lane(warp_.predicates[frame_.first_predicate + place.slot], lane_) ? 1 : 0;
    }
    if (place.bank != Bank::registers) return std::nullopt;
    const Row* const rows = &warp_.registers[frame_.first_row + place.slot];
    return rows[0].word[lane_] | (place.wide ? uint64_t{rows[1].word[lane_]} << 32 : 0);
  }

  Message text_of(const ptx::SourceType& type, uint64_t bits) const {
    if (type.is_pointer) {
      const Buffer* const buffer = state_.memory().buffer_in(region_of(bits));
      if (buffer == nullptr)
        return untagged(region_of(bits)) == shared_region ? tr("into shared memory")
                                                          : fmt::format("{:#x}", bits);
      return fmt::format("{} + {}", buffer->name, offset_in_region(bits) / buffer->element_bytes);
    }
    if (type.kind == TypeKind::boolean) return verbatim((bits & 0xff) != 0 ? "true" : "false");
    if (type.kind == TypeKind::real) return fmt::format("{:.4g}", number_of(type, bits));
    const int bytes = std::clamp(type.bytes, 1, 8);
    return type.kind == TypeKind::signed_integer
               ? std::to_string(static_cast<int64_t>(extend(bits, bytes, true)))
               : std::to_string(extend(bits, bytes, false));
  }

  std::optional<Message> value_of(const ptx::SourceVariable& variable) const {
    constexpr uint64_t most_shown = 4;
    const bool is_array = !variable.type.is_pointer && !variable.type.extents.empty();
    uint64_t count = 1;
    for (const uint64_t extent : variable.type.extents) count *= is_array ? extent : 1;
    std::vector<Message> parts;
    for (uint64_t element = 0; element < std::min(count, most_shown); ++element) {
      const auto bits = bits_of(variable, element);
      if (!bits) return std::nullopt;
      parts.push_back(text_of(variable.type, *bits));
    }
    if (count > most_shown) parts.emplace_back("…");
    return is_array ? "{" + join(parts, ", ") + "}" : parts.front();
  }

  const Tracer& state_;
  const Program& program_;
  const Routine& routine_;
  const Warp& warp_;
  const Frame& frame_;
  uint32_t position_;
  int lane_;
  std::vector<std::vector<uint32_t>> predecessors_;
};

}  // namespace

double number_of(const ptx::SourceType& type, uint64_t bits) {
  const int bytes = std::clamp(type.bytes, 1, 8);
  if (type.kind == TypeKind::signed_integer)
    return static_cast<double>(static_cast<int64_t>(extend(bits, bytes, true)));
  if (type.kind == TypeKind::unsigned_integer || type.kind == TypeKind::boolean)
    return static_cast<double>(extend(bits, bytes, false));
  if (bytes == 2) return half_format.decode(static_cast<uint16_t>(bits));
  return bytes == 8 ? std::bit_cast<double>(bits)
                    : std::bit_cast<float>(static_cast<uint32_t>(bits));
}

std::vector<VariableValue> variables_of(const Tracer& state, uint32_t thread) {
  const Program& program = *state.launch().program;
  const Warp& warp = state.block().warps().at(thread / warp_size);
  const int lane = static_cast<int>(thread % warp_size);
  const auto path =
      std::ranges::find_if(warp.paths, [&](const Path& one) { return has_lane(one.lanes, lane); });
  if (path == warp.paths.end()) return {};
  // Step out of the functions of CUDA's headers.
  const Frame* frame = &warp.frames[path->frame];
  uint32_t pc = path->pc;
  for (; frame->depth > 0 && program.ops[pc].line == 0; frame = &warp.frames[frame->caller])
    pc = frame->call_pc;
  const auto variables =
      program.debug->variables.find(program.routines[frame->routine].function->name);
  if (variables == program.debug->variables.end()) return {};
  return FrameReader(state, warp, *frame, pc, lane).read(variables->second);
}

}  // namespace warpscope::sim
