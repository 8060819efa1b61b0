#pragma once

#include <memory>

#include "runtime/host.h"
#include "runtime/operations.h"
#include "runtime/vector_clock.h"

namespace warpscope::runtime {

/// A graph that is being recorded from one stream, and from those that have joined it by events.
struct Capture {
  enum class State : uint8_t { active, invalidated, ended };

  int origin = 0;             ///< The stream that began the capture.
  bool forbids_waits = true;  ///< False in CUDA's relaxed mode.
  State state = State::active;
  Graph graph;
};

/// A queue whose operations run in order.
struct Stream {
  static constexpr int highest_priority = -5;

  int number = 0;           ///< 0 is the legacy default stream.
  bool is_blocking = true;  ///< Whether it synchronizes with the default stream.
  int priority = 0;         ///< It has no effect on the model.
  bool is_graph_branch = false;
  VectorClock end;  ///< What the stream's next operation will come after.
  std::shared_ptr<Capture> capture;
  std::set<size_t> captured;  ///< The nodes that the next captured operation will depend on.

  void set_priority(int wanted) { priority = std::clamp(wanted, highest_priority, 0); }
};

/// A point in a stream, which the host or another stream can wait for.
struct Event {
  bool keeps_time = true;
  std::optional<VectorClock> recorded;
  std::shared_ptr<Capture> capture;  ///< Set if it was last recorded in a capturing stream.
  std::set<size_t> captured;         ///< The nodes that it stands for in that capture.
};

/// A context's streams and events. Operations are executed at once, in the order of the calls, and
/// this class keeps the weaker order that CUDA promises.
class Streams {
 public:
  explicit Streams(Host& host) : caller_(host) { streams_[0]; }

  StreamHandle create(bool is_blocking = true, int priority = 0);
  void destroy(StreamHandle handle);
  Stream& operator[](StreamHandle handle);
  void use_per_thread_default() { is_default_per_thread_ = true; }
  /// A stream without a handle, for a parallel branch of a graph.
  Stream make_graph_branch();
  bool has_several() const { return streams_made_ > 0; }

  EventHandle create_event(bool keeps_time = true);
  void destroy(EventHandle handle);
  Event& operator[](EventHandle handle);

  /// What a new operation in `stream` comes after, apart from what the host has waited for.
  VectorClock start_in(Stream& stream);
  OperationId next_id(const Stream& stream) {
    return {stream.number, ++operations_, stream.is_blocking, stream.is_graph_branch};
  }
  /// Makes later operations in `stream` also come after `point`.
  void order_after(Stream& stream, const VectorClock& point);
  /// Makes an operation the end of its stream. `start` is what the operation came after.
  void finish(Stream& stream, VectorClock start, OperationId id, std::optional<uint32_t> call);
  const VectorClock& end_of_all();
  /// All that the host has waited for.
  VectorClock& host() { return host_; }

  void begin_capture(Stream& stream, bool forbids_waits = true);
  /// Adds the current call's operation to the graph that `stream` is being captured into.
  void capture(Stream& stream, Operation operation);
  Graph end_capture(Stream& stream);
  /// For a call that waits. Fails, and invalidates the capture, if a capture forbids such calls or
  /// if `waited_for` is being captured.
  void forbid_while_capturing(const Stream* waited_for = nullptr);
  /// The default stream cannot be used while a blocking stream is being captured. This returns the
  /// capture that blocks `stream` in that way, or null.
  Capture* capture_that_blocks(const Stream& stream);
  /// Fails, and invalidates that capture, if there is one.
  void require_unblocked(const Stream& stream);

 private:
  Host& caller_;
  std::map<int, Stream> streams_;
  std::map<EventHandle, Event> events_;
  int streams_made_ = 0;
  uintptr_t events_made_ = 0;
  bool is_default_per_thread_ = false;
  VectorClock host_;
  VectorClock of_blocking_;  ///< The ends of all blocking streams, including destroyed ones.
  VectorClock of_all_;
  uint64_t operations_ = 0;
  int captures_ = 0;
};

/// Fails with `status`, and makes the end of the capture fail too.
[[noreturn]] void invalidate(Capture& capture, Status status, const Message& why);

}  // namespace warpscope::runtime
