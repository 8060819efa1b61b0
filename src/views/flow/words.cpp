#include "views/flow/words.h"

#include "base/text.h"

namespace warpscope {
namespace {

Message cell_name(const DataFlow& flow, const FlowValue& value) {
  const FlowArray& array = flow.arrays[value.array];
  if (array.kind != FlowArray::Kind::lanes) return array.cells.element_name(value.index);
  return tr("lane {} of warp {}", value.index % warp_size, value.index / warp_size);
}

/// Returns the value that the caption describes: the last value of the last round that contributes
/// to the result.
uint32_t final_value(const DataFlow& flow) {
  const std::vector<uint32_t>& values = flow.rounds.back().values;
  const auto used = std::find_if(values.rbegin(), values.rend(),
                                 [&](uint32_t id) { return flow.values[id].is_used; });
  return used != values.rend() ? *used : values.back();
}

}  // namespace

Message array_name(const DataFlow& flow, uint32_t array) {
  return flow.arrays[array].kind == FlowArray::Kind::lanes ? tr("lanes")
                                                           : flow.arrays[array].cells.name;
}

size_t worker_count(const FlowRound& round) {
  size_t count = 0;
  for (const LaneMask lanes : round.workers) count += std::popcount(lanes);
  return count;
}

Message flow_caption(const DataFlow& flow) {
  if (flow.races > 0)
    return counted(flow.races, "{} red arrow joins two warps with no barrier between them.",
                   "{} red arrows join two warps with no barrier between them.");
  const uint32_t last = final_value(flow);
  const std::vector<bool> ancestors = flow.ancestors_of(last);
  size_t inputs = 0;
  for (size_t id = 0; id < ancestors.size(); ++id)
    inputs += ancestors[id] && flow.values[id].kind == FlowValue::Kind::input ? 1 : 0;
  const FlowValue& value = flow.values[last];
  const Message name = flow.arrays[value.array].kind == FlowArray::Kind::lanes
                           ? cell_name(flow, value)
                           : code_name(cell_name(flow, value));
  const Message from = counted(inputs, "{} input", "{} inputs");
  const Message text = flow.exchanges > 0 ? tr("{} comes from {}, in {} of exchange.", name, from,
                                               counted(flow.exchanges, "{} round", "{} rounds"))
                                          : tr("{} comes from {}.", name, from);
  if (!flow.is_complete) return text + " " + tr("Only the start is followed.");
  return flow.leaves_arrays_out ? text + " " + tr("Arrays with no arrow to these are left out.")
                                : text;
}

Hover hover_of(const DataFlow& flow, uint32_t id) {
  const FlowValue& value = flow.values[id];
  const FlowArray& array = flow.arrays[value.array];
  Hover hover{.tooltip = cell_name(flow, value), .flow_value = id};
  if (value.number) hover.tooltip += " = " + rounded(*value.number);
  if (array.kind != FlowArray::Kind::lanes)
    hover.location = {array.kind == FlowArray::Kind::shared,
                      array.cells.offset + value.index * array.cells.element.bytes};
  if (value.kind == FlowValue::Kind::input) return hover;
  hover.thread = flow.launch->block.index_of(value.thread);
  const std::string thread = index_text(*hover.thread, flow.launch->block);
  hover.tooltip +=
      "\n" + (value.kind == FlowValue::Kind::kept
                  ? tr("Thread {} compared it on line {}, and left it.", thread, value.line)
                  : tr("Thread {} made it on line {}.", thread, value.line));
  return hover;
}

}  // namespace warpscope
