#pragma once

#include <functional>
#include <set>
#include <variant>

#include "runtime/handles.h"
#include "runtime/host_code.h"
#include "runtime/pending_launch.h"

/// The work that a stream can be given. An operation is a plain value, so that a graph can keep it
/// and execute it many times.
namespace warpscope::runtime {

class BlasCall;
struct Stream;

/// Memory as rows and slices. Linear memory is a single row.
struct PitchedPointer {
  const void* start = nullptr;
  size_t pitch = 0;  ///< The bytes from one row to the next.
  size_t rows_per_slice = 1;
};

struct CopyExtent {
  size_t row_bytes = 0;
  size_t rows = 1;
  size_t slices = 1;
};

struct CopyOperation {
  PitchedPointer to;
  PitchedPointer from;
  CopyExtent extent;
  bool is_async = false;
};

struct FillOperation {
  PitchedPointer to;
  int value = 0;
  CopyExtent extent;
  bool is_async = false;
};

struct EventRecord {
  EventHandle event;
};

struct EventWait {
  EventHandle event;
};

struct HostFunction {
  std::function<void()> function;
};

struct BlasOperation {
  std::function<double(BlasCall&)> compute;  ///< Returns its number of FLOPs.
  double gflops = 0;                         ///< The throughput that the model gives it.
  bool has_device_pointers = false;
};

using Operation = std::variant<PendingLaunch, CopyOperation, FillOperation, EventRecord, EventWait,
                               HostFunction, BlasOperation>;

void execute(DeviceContext& context, PendingLaunch launch, Stream& stream);
void execute(DeviceContext& context, const CopyOperation& copy, Stream& stream);
void execute(DeviceContext& context, const FillOperation& fill, Stream& stream);
void execute(DeviceContext& context, const EventRecord& record, Stream& stream);
void execute(DeviceContext& context, const EventWait& wait, Stream& stream);
void execute(DeviceContext& context, const HostFunction& host_function, Stream& stream);
void execute(DeviceContext& context, const BlasOperation& routine, Stream& stream);

struct GraphNode {
  Operation operation;
  /// The call that made the node. Findings name that call, and not the launch of the graph.
  const char* call_name = "";
  const CallSite* site = nullptr;
  std::set<size_t> dependencies;  ///< The indices of earlier nodes.
};
using Graph = std::vector<GraphNode>;

}  // namespace warpscope::runtime
