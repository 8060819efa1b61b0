#pragma once

#include "runtime/memory.h"

/// Copies and fills. Each is treated as one of a three-dimensional box of bytes. A call without a
/// stream is the synchronous version, which works in the default stream.
namespace warpscope::runtime {

/// The direction that the program states, numbered as in CUDA.
enum class CopyDirection : unsigned {
  host_to_host,
  host_to_device,
  device_to_host,
  device_to_device,
  inferred,
};

void copy(DeviceContext& context, PitchedPointer to_rows, PitchedPointer from_rows,
          CopyExtent extent, CopyDirection direction, std::optional<StreamHandle> stream = {});
inline void copy(DeviceContext& context, void* to, const void* from, size_t bytes,
                 CopyDirection direction, std::optional<StreamHandle> stream = {}) {
  copy(context, {to, bytes}, {from, bytes}, {bytes}, direction, stream);
}

/// Whether a direction is right for a copy whose destination, or else source, is on the device.
inline bool suits_device_side(CopyDirection direction, bool is_destination) {
  return direction != CopyDirection::host_to_host &&
         direction !=
             (is_destination ? CopyDirection::device_to_host : CopyDirection::host_to_device);
}

/// Copies between `other` and a module's variable.
void copy_variable(DeviceContext& context, const RuntimeAllocation& variable, size_t offset,
                   bool is_destination, const void* other, size_t bytes, CopyDirection direction,
                   std::optional<StreamHandle> stream);

/// `value_argument` is the index of the value among the arguments of the program's call.
void fill(DeviceContext& context, PitchedPointer rows, int value, size_t value_argument,
          CopyExtent extent, std::optional<StreamHandle> stream = {});

}  // namespace warpscope::runtime
