#pragma once

#include <map>
#include <utility>
#include <vector>

#include "sim/op.h"

namespace warpscope::sim {

/// What the lanes of one warp have started with one asynchronous instruction.
struct AsyncOperation {
  Row address;         ///< Where each lane writes shared memory.
  uint32_t bytes = 0;  ///< How much each lane writes there.
  uint32_t warp = 0;
  LaneMask lanes = 0;  ///< The lanes whose part has not completed yet.

  bool operator==(const AsyncOperation&) const = default;
};

/// How a program learns that an asynchronous operation has completed.
enum class AsyncCompletion : uint8_t {
  by_wait,     ///< The issuing thread has waited for the operation's commit group.
  by_barrier,  ///< Some thread has seen the end of the phase of a barrier object that tracks it.
};

/// The asynchronous operations that one block has in flight.
///
/// A thread *issues* an operation and carries on. The operation *completes* later, and only then
/// may the program rely on its result. A thread can *commit* the operations of one kind that it has
/// issued since its last commit as a group, and *wait* until only its latest few groups are left.
/// It can also *attach* its operations to a barrier object, at which any thread can wait for them.
///
/// The emulator applies an operation's effect when it is issued, which is the earliest moment that
/// a GPU could. This class finds the latest moment, and tells the observer of both. An access in
/// between is a race condition.
class AsyncOperations {
 public:
  void issue(const Context& context, const Op& op, AsyncKind kind, const AsyncOperation& operation);
  void commit(const Context& context, const Op& op, AsyncKind kind, LaneMask lanes);
  /// Completes all but the latest `groups_left` groups of `lanes`. The operations that have not
  /// been committed count as the latest group, so 0 completes everything.
  void wait(const Context& context, const Op& op, AsyncKind kind, LaneMask lanes,
            uint32_t groups_left);
  /// Lets the current `phase` of the barrier object at shared address `barrier` track all that
  /// `lane` has issued so far.
  void attach(const Context& context, AsyncKind kind, int lane, uint32_t barrier, bool phase);
  /// Completes what that phase tracks, because a thread has seen the phase end.
  void complete_phase(const Context& context, uint32_t barrier, bool phase);

  void clear();
  /// The number of operations that at least one lane has not completed.
  size_t in_flight() const;
  size_t memory_bytes() const { return in_flight() * sizeof(Entry); }

  bool operator==(const AsyncOperations&) const = default;

 private:
  struct Entry {
    AsyncOperation operation;
    Row group;        ///< Each lane's commit group.
    uint32_t number;  ///< How many operations the queue had received before this one.

    bool operator==(const Entry&) const = default;
  };
  struct Queue {
    Row open_group{};  ///< How often each lane has committed.
    uint32_t issued = 0;
    std::vector<Entry> entries;

    bool operator==(const Queue&) const = default;
  };
  using QueueKey = std::pair<uint32_t, AsyncKind>;  // The warp, and the kind of its operations.

  /// Completes the lanes `due_lanes(entry)` of each entry.
  template <class DueLanes>
  static void complete(const Context& context, Queue& queue, AsyncCompletion how,
                       DueLanes due_lanes);

  std::map<QueueKey, Queue> queues_;
  /// By barrier and phase: Queue::issued at the time when each lane attached its operations.
  std::map<std::pair<uint32_t, bool>, std::map<QueueKey, Row>> attached_;
};

}  // namespace warpscope::sim
