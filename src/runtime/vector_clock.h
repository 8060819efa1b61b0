#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace warpscope::runtime {

/// Identifies one execution of an operation.
struct OperationId {
  int stream = 0;            ///< 0 is the legacy default stream.
  uint64_t number = 0;       ///< Counts the operations of all streams, from 1.
  bool is_blocking = false;  ///< Whether its stream synchronizes with the default stream.
  bool is_in_graph_branch = false;
};

/// The operations that are certain to be complete at some point of the program, and the modelled
/// time of that point. A stream runs in order, so its latest complete operation stands for all
/// before it. To stay short, a stream's clock leaves out what the host has waited for, and an
/// operation in the default stream stands for all earlier operations in blocking streams.
struct VectorClock {
  struct Latest {
    OperationId id;
    std::optional<uint32_t> call;  ///< The operation's number in the run's log.
  };

  std::map<int, Latest> streams;
  double ms = 0;

  /// Whether the operation happens before this point.
  bool includes(OperationId id) const;
  bool includes_all(const VectorClock& other) const;
  void join(const VectorClock& other);
  /// Drops the entries that `host`, or this clock's default stream, already stands for.
  void shorten(const VectorClock& host);
  /// The latest logged call of each stream in which this clock is ahead of `other`.
  std::vector<uint32_t> calls_beyond(const VectorClock& other) const;
};

}  // namespace warpscope::runtime
