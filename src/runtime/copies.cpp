#include "runtime/copies.h"

#include <cstring>

#include "base/text.h"
#include "model/copy_time.h"
#include "program/recorded.h"
#include "runtime/host_heap.h"

namespace warpscope::runtime {
namespace {

using Deed = Footprint::Deed;
using Kind = Allocations::Kind;

uint64_t offset_of(const Rows& rows, size_t row, size_t slice) {
  return (slice * rows.rows_of_a_slice + row) * rows.pitch;
}

uint64_t span_of(const Rows& rows, const Extent& extent) {
  const double rough = (1.0 * extent.slices * rows.rows_of_a_slice + extent.rows) * rows.pitch;
  return rough > 1e18 ? UINT64_MAX / 2
                      : offset_of(rows, extent.rows - 1, extent.slices - 1) + extent.row_bytes;
}

bool is_on_card(const Located& side) {
  return side.allocation != nullptr && side.allocation->kind != Kind::pinned &&
         side.allocation->kind != Kind::registered;
}

void note_access(Runtime& runtime, Underway& work, const Located& side, Deed deed, const Rows& rows,
                 const Extent& extent) {
  for (size_t slice = 0; side.allocation != nullptr && slice < extent.slices; ++slice)
    runtime.note_access(work, *side.allocation, deed, side.offset + offset_of(rows, 0, slice),
                        extent.row_bytes, extent.rows, rows.pitch);
}

Message where_is(const Located& side) {
  return is_on_card(side) ? tr("on the device") : tr("on the host");
}

void check_direction(Runtime& runtime, const Located& to, const Located& from, Rows to_rows,
                     Rows from_rows, cudaMemcpyKind kind) {
  if (kind == cudaMemcpyDefault) return;
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  constexpr std::array names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                             "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
  const auto advice = [&] {
    for (const void* const pointer : {to_rows.start, from_rows.start}) {
      if (const std::string name = runtime.modules.variable_name(pointer); !name.empty())
        return tr(
            "{} is a variable of the device, which the host has no pointer to. Use "
            "cudaMemcpyToSymbol or cudaMemcpyFromSymbol.",
            name);
    }
    return tr(
        "It says {}, but its destination is {} and its source {}. The destination comes first; for "
        "these two, say {}.",
        names[kind], where_is(to), where_is(from),
        names[(is_on_card(to) ? 1 : 0) + (is_on_card(from) ? 2 : 0)]);
  };
  if ((to_device && to.allocation == nullptr) || (from_device && from.allocation == nullptr))
    throw Failure(cudaErrorInvalidValue, advice(), FindingKind::copy_direction);
  // CUDA goes by the pointers where it knows both. Such a copy works, but was probably not meant.
  const auto is_mistaken = [](const Located& side, bool is_said_on_device) {
    return is_on_card(side) && !side.allocation->is_on_host() && !is_said_on_device;
  };
  if (!is_mistaken(to, to_device) && !is_mistaken(from, from_device)) return;
  const Message message = compose("{} {}",
                                  tr("{} on line {} works only because CUDA knows both pointers.",
                                     runtime.name(), runtime.site().where.line),
                                  advice());
  is_on_card(to) != is_on_card(from) && to_device != from_device
      ? runtime.journal.report(FindingKind::copy_direction, message, {runtime.site().where})
      : runtime.journal.warn(FindingKind::copy_direction, message, {runtime.site().where});
}

/// Returns how many bytes the copy may touch, so that the runtime survives to say what is wrong.
uint64_t checked_room_on_host(Runtime& runtime, const Located& side, uint64_t bytes) {
  if (side.allocation != nullptr || !runtime.order.checks) return bytes;
  auto room = room_in_host_heap(side.bytes);
  if (!room) room = runtime.host_code.room_in_variable(side.bytes);
  if (!room || *room >= bytes) return bytes;
  runtime.journal.report(
      FindingKind::out_of_bounds,
      tr("{} on line {} copies {} bytes, but the host's array has only {}. Check both sizes, which "
         "count bytes.",
         runtime.name(), runtime.site().where.line, grouped(bytes), grouped(*room)),
      {runtime.site().where});
  return *room;
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return text;
}

/// Its size is written as the allocation's, without the sizeof.
void look_for_count_as_size(Runtime& runtime, const Located& side) {
  if (!is_on_card(side) || side.allocation->type.empty()) return;
  const LiveAllocation& array = *side.allocation;
  const std::string size = without_blanks(runtime.written().argument(2));
  const std::string factor = without_blanks("sizeof(" + array.type + ")");
  const auto type = element_type_called(array.type);
  if (const std::string whole = without_blanks(array.size_text);
      (type && bytes_of(*type) == 1) ||
      (whole != size + "*" + factor && whole != factor + "*" + size))
    return;
  runtime.journal.report(
      FindingKind::copy_size,
      tr("{0} on line {1} copies {2} bytes, but {3} has {2} elements. Multiply by sizeof({4}).",
         runtime.name(), runtime.site().where.line, size, array.name, array.type),
      {runtime.site().where, array.where});
}

/// The first byte that nothing has written. In an array of structures, short gaps are padding.
std::optional<uint64_t> first_gap(const LiveAllocation& array, uint64_t begin, uint64_t end) {
  const uint64_t longest_padding = element_type_called(array.type) ? 0 : 15;
  for (auto gap = array.written->find(begin, end, false); gap;) {
    const uint64_t gap_end = array.written->find(*gap, end, true).value_or(end);
    if (gap_end - *gap > longest_padding) return gap;
    gap = array.written->find(gap_end, end, false);
  }
  return std::nullopt;
}

void look_for_unwritten(Runtime& runtime, const Located& to, const Located& from, const Rows& rows,
                        const Extent& extent) {
  const LiveAllocation& array = *from.allocation;
  runtime.journal.note_replaced(to.bytes);
  if (!array.written || runtime.has_faulted()) return;
  const int line = runtime.site().where.line;
  if (!array.written->has_any(from.offset, from.offset + span_of(rows, extent))) {
    const Message message =
        tr("{} on line {} copies a part of {} that nothing has written. "
           "Check that the kernel has run, and writes to this array.",
           runtime.name(), line, array.name);
    return runtime.journal.report_unless_replaced(
        to.bytes, {.finding = Finding{FindingKind::uninitialized_read, {}, message},
                   .places = {runtime.site().where, array.where}});
  }
  if (const auto byte = first_gap(array, from.offset, from.offset + extent.row_bytes);
      byte && extent.rows == 1 && runtime.written().is_found) {
    runtime.journal.warn(
        FindingKind::uninitialized_read,
        tr("{} on line {} also copies bytes of {} that nothing has written, from byte {} on. If "
           "the program uses them, check that the grid covers the array.",
           runtime.name(), line, array.name, grouped(*byte)),
        {runtime.site().where, array.where});
  }
}

double copy_ms(const arch::GpuProfile& gpu, const Located& to, const Located& from,
               uint64_t bytes) {
  if (is_on_card(to) && is_on_card(from))
    return gpu.constants().launch_us / 1e3 +
           2e-6 * static_cast<double>(bytes) / (gpu.dram_gb_per_s * gpu.constants().dram_share);
  return modelled_copy_ms(gpu,
                          to.allocation != nullptr && from.allocation != nullptr
                              ? HostMemory::pinned
                              : HostMemory::pageable,
                          bytes);
}

/// 0 and -1 fill any type with themselves. Hexadecimal, 63 and 127 are patterns that are meant as
/// such.
bool is_meant_as_value(int value, const std::string& text) {
  if (text.find("0x") != std::string::npos || text.find("0X") != std::string::npos ||
      text.starts_with('\''))
    return false;
  if (value == 0)
    return parse_number<double>(text.ends_with('f') ? text.substr(0, text.size() - 1) : text)
               .value_or(0) != 0;
  if (value == -1) return true;  // which it is not for real numbers
  return value != 63 && value != 127 && value != 255 &&
         (value > 255 || value < 0 || text.empty() || std::isdigit(text[0]) != 0 || value < 63);
}

}  // namespace

Located locate(Runtime& runtime, const void* pointer, uint64_t bytes) {
  if (pointer == nullptr)
    throw Failure(
        cudaErrorInvalidValue,
        tr("One of its pointers is null. Check that the allocation before it has worked."));
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  LiveAllocation* allocation = runtime.allocations.find(address);
  if (allocation == nullptr) allocation = runtime.allocations.near(address);
  if (allocation == nullptr) {
    require(address < sim::end_of_host_memory);
    return {nullptr, 0, static_cast<uint8_t*>(const_cast<void*>(pointer))};
  }
  if (allocation->freed_at) {
    throw Failure(cudaErrorInvalidValue,
                  tr("Line {} has freed {}. Free it after its last use.",
                     allocation->freed_at->line, allocation->name),
                  FindingKind::use_after_free, *allocation->freed_at);
  }
  const uint64_t offset =
      address -
      (address < sim::end_of_host_memory ? allocation->address : allocation->device_address);
  if (offset > allocation->bytes || bytes > allocation->bytes - offset) {
    throw Failure(cudaErrorInvalidValue,
                  tr("It needs {} bytes from byte {} of {}, which has {}. Check both sizes, which "
                     "count bytes.",
                     grouped(bytes), static_cast<int64_t>(offset), allocation->name,
                     grouped(allocation->bytes)),
                  FindingKind::out_of_bounds, allocation->where);
  }
  return {allocation, offset, allocation->data + offset};
}

void copy(Runtime& runtime, Rows to_rows, Rows from_rows, Extent extent, cudaMemcpyKind kind,
          std::optional<cudaStream_t> handle) {
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  if (extent.row_bytes == 0 || extent.rows == 0 || extent.slices == 0) return;
  require(extent.row_bytes <= std::min(to_rows.pitch, from_rows.pitch), cudaErrorInvalidPitchValue);
  const auto sides = [=, &runtime] {
    return std::pair(locate(runtime, to_rows.start, span_of(to_rows, extent)),
                     locate(runtime, from_rows.start, span_of(from_rows, extent)));
  };
  const auto [first_to, first_from] = sides();
  check_direction(runtime, first_to, first_from, to_rows, from_rows, kind);
  if (extent.rows == 1) {
    look_for_count_as_size(runtime, is_on_card(first_from) ? first_from : first_to);
    for (const Located& side : {first_to, first_from})
      extent.row_bytes = checked_room_on_host(runtime, side, extent.row_bytes);
  }
  runtime.submit(handle.value_or(nullptr), [=, &runtime](Stream& stream) {
    const auto [to, from] = sides();
    const uint64_t bytes = extent.row_bytes * extent.rows * extent.slices;
    const bool is_within = is_on_card(to) && is_on_card(from);
    // A copy to ordinary memory cannot go on behind the host's back, and one within the card always
    // does.
    const bool holds_host =
        handle ? to.allocation == nullptr
               : !is_within || to.allocation->is_on_host() || from.allocation->is_on_host();
    using enum HostCall::Kind;
    Underway work = runtime.begin(stream,
                                  {.kind = is_within        ? copy_within
                                           : is_on_card(to) ? copy_in
                                                            : copy_out,
                                   .holds_host = holds_host,
                                   .bytes = bytes},
                                  {to.allocation, from.allocation});
    work.is_staged = from.allocation == nullptr && to.allocation != nullptr &&
                     !to.allocation->is_on_host() && !runtime.is_launching_graph;
    if (is_on_card(from) && !is_on_card(to))
      look_for_unwritten(runtime, to, from, from_rows, extent);
    for (size_t slice = 0; slice < extent.slices && !runtime.has_faulted(); ++slice) {
      for (size_t row = 0; row < extent.rows; ++row)
        std::memmove(to.bytes + offset_of(to_rows, row, slice),
                     from.bytes + offset_of(from_rows, row, slice), extent.row_bytes);
    }
    note_access(runtime, work, from, Deed::reads, from_rows, extent);
    note_access(runtime, work, to, Deed::writes, to_rows, extent);
    runtime.end(work,
                is_within        ? Engine::compute
                : is_on_card(to) ? Engine::copy_in
                                 : Engine::copy_out,
                copy_ms(runtime.gpu, to, from, bytes));
  });
}

void fill(Runtime& runtime, Rows rows, int value, size_t value_argument, Extent extent,
          std::optional<cudaStream_t> handle) {
  if (extent.row_bytes == 0 || extent.rows == 0 || extent.slices == 0) return;
  require(extent.row_bytes <= rows.pitch &&
          (extent.slices == 1 || extent.rows <= rows.rows_of_a_slice));
  const LiveAllocation* const target =
      locate(runtime, rows.start, span_of(rows, extent)).allocation;
  if (target == nullptr)
    throw Failure(
        cudaErrorInvalidValue,
        tr("Its pointer leads to the host's memory. Give one from cudaMalloc, or use memset."),
        FindingKind::host_pointer);
  if (runtime.written().is_found) {
    const std::string text = runtime.written().argument(value_argument);
    const auto type =
        element_type_called(type_measured_in(runtime.written().argument(value_argument + 1)));
    if (is_meant_as_value(value, text))
      runtime.launcher.check().suspect(
          *target, {runtime.site().where, value == -1 ? "-1" : text, static_cast<uint8_t>(value)},
          type ? type : element_type_called(target->type));
  }
  runtime.submit(handle.value_or(nullptr), [=, &runtime](Stream& stream) {
    const Located to = locate(runtime, rows.start, span_of(rows, extent));
    const uint64_t bytes = extent.row_bytes * extent.rows * extent.slices;
    Underway work = runtime.begin(stream,
                                  {.kind = HostCall::Kind::fill,
                                   .holds_host = !handle && to.allocation->is_on_host(),
                                   .bytes = bytes},
                                  {to.allocation});
    for (size_t slice = 0; slice < extent.slices; ++slice) {
      for (size_t row = 0; row < extent.rows; ++row)
        std::memset(to.bytes + offset_of(rows, row, slice), value, extent.row_bytes);
    }
    note_access(runtime, work, to, Deed::writes, rows, extent);
    runtime.end(work, Engine::compute, copy_ms(runtime.gpu, to, to, bytes / 2));
  });
}

}  // namespace warpscope::runtime
