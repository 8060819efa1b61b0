#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "base/message.h"
#include "runtime/engine_load.h"

namespace warpscope::runtime {

/// One piece of work that a stream has been given.
struct Turn {
  int stream = 0;
  uint64_t number = 0;       ///< It counts the work of all streams, from 1.
  bool is_blocking = false;  ///< Its stream synchronizes with the default stream.
  bool is_in_graph_branch = false;
};

/// What is sure to have been done by some point, and when that is in the model. It is a vector
/// clock over the streams. To keep it short, a stream's progress leaves out what the host has
/// waited for, and work in the default stream stands for all earlier work in blocking streams.
struct Progress {
  struct OfStream {
    Turn turn;                     ///< The latest piece that is done.
    std::optional<uint32_t> call;  ///< The number of that piece in the journal.
  };

  std::map<int, OfStream> streams;
  double ms = 0;

  bool has(Turn turn) const;
  bool has_all_of(const Progress& other) const;
  void join(const Progress& other);
  /// Leaves out the streams that `host` or this progress's default stream already stands for.
  void shorten(const Progress& host);
  /// The latest calls of the streams on which this is further than `other`.
  std::vector<uint32_t> calls_beyond(const Progress& other) const;
};

struct Stream;
using Work = std::function<void(Stream&)>;

struct GraphNode {
  Work work;
  std::set<size_t> dependencies;  ///< The indices of earlier nodes.
};
using Graph = std::vector<GraphNode>;

struct Capture {
  enum class State : uint8_t { active, invalidated, ended };

  int origin = 0;
  bool forbids_waits = true;
  State state = State::active;
  Graph graph;
};

struct Stream {
  int number = 0;
  unsigned flags = 0;
  int priority = 0;
  bool is_graph_branch = false;
  Progress end;
  std::shared_ptr<Capture> capture;
  std::set<size_t> captured;  ///< The nodes that the next captured work will depend on.

  bool is_blocking() const { return (flags & cudaStreamNonBlocking) == 0; }
};

struct Event {
  bool keeps_time = true;
  std::optional<Progress> recorded;
  std::shared_ptr<Capture> capture;  ///< Set if it was last recorded in a capturing stream.
  std::set<size_t> captured;
};

enum class Engine : uint8_t { copy_in, copy_out, compute };

/// Work runs at once, in the order of the calls. This keeps the order that CUDA would promise, and
/// the times that the model gives.
class Streams {
 public:
  Streams() { streams_[0]; }

  cudaStream_t create(unsigned flags, int priority);
  void destroy(cudaStream_t handle);
  Stream& operator[](cudaStream_t handle);
  void use_per_thread_default() { is_default_per_thread_ = true; }
  /// A stream without a handle, for the parallel branch of a graph.
  Stream make_graph_branch();
  bool has_several() const { return streams_made_ > 0; }

  cudaEvent_t create_event(bool keeps_time);
  void destroy(cudaEvent_t handle);
  Event& operator[](cudaEvent_t handle);

  /// What new work in `stream` comes after, apart from what the host has waited for.
  Progress start_in(Stream& stream);
  Turn next_turn(const Stream& stream) {
    return {stream.number, ++turns_, stream.is_blocking(), stream.is_graph_branch};
  }
  /// Later work in `stream` also comes after `progress`.
  void order_after(Stream& stream, const Progress& progress);
  /// Reserves `share` of an engine for `ms` after `start`, and moves `start` to the end of that.
  void occupy(Engine engine, Progress& start, double ms, double share, double now_ms);
  /// The work that began after `start` is now the end of its stream.
  void finish(Stream& stream, Progress start, Turn turn, std::optional<uint32_t> call);
  const Progress& end_of_all();
  Progress& host() { return host_; }

  /// False where the stream is not being captured, and the work is to be done.
  bool captures(Stream& stream, const Work& work);
  void begin_capture(Stream& stream, bool forbids_waits);
  Graph end_capture(Stream& stream);
  /// Fails, and spoils the captures, if one forbids what is about to be done.
  void forbid_while_capturing(const Stream* waited_for = nullptr);
  /// A capture of a blocking stream that forbids the use of `stream`; null for none.
  Capture* capture_that_blocks(const Stream& stream);

 private:
  std::map<int, Stream> streams_;
  std::map<uintptr_t, Event> events_;
  int streams_made_ = 0;
  uintptr_t handles_made_ = 0;
  bool is_default_per_thread_ = false;
  Progress host_;
  Progress of_blocking_;  ///< the ends of the blocking streams, also of destroyed ones
  Progress of_all_;
  uint64_t turns_ = 0;
  std::array<EngineLoad, 3> engines_;
  int captures_ = 0;
};

/// Fails with `code`, and makes the capture fail at its end too.
[[noreturn]] void invalidate(Capture& capture, cudaError_t code, const Message& why);

}  // namespace warpscope::runtime
