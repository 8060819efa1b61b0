#pragma once

#include <map>

#include "program/program_run.h"
#include "sim/memory.h"

namespace warpscope::runtime {

/// Memory that the device can reach. The record outlives a free, so that a later use can be
/// reported.
struct RuntimeAllocation : ProgramAllocation {
  uint64_t address = 0;         ///< The address that the program sees.
  uint64_t device_address = 0;  ///< Its address in the emulator's memory.
  uint8_t* data = nullptr;
  std::optional<uint32_t> number;  ///< Its number in the run's log, once it has one.
  std::string size_text;           ///< The size argument as the source spells it.
  std::string type;                ///< The type in that argument's sizeof, if any.
  uint64_t row_bytes = 0;
  std::string symbol;  ///< Empty unless this is a module's variable.
  std::optional<SourceLine> freed_at;
  uint64_t version = 0;  ///< Grows with each write that the runtime knows of.
  /// The bytes that have been written. Null once all bytes have been, or may have been.
  std::shared_ptr<ByteSet> written;

  bool is_on_host() const { return address < sim::end_of_host_memory; }
  /// A kernel reaches registered memory by another address than the host does.
  uint64_t kernel_address() const { return kind == Kind::registered ? device_address : address; }
  /// The host writes pinned and managed memory without a call, so `version` alone cannot show a
  /// change there. This is 0 for other memory.
  size_t hash_of_host_content() const;
  void note_written(uint64_t begin, uint64_t end);
};

/// A context's allocations, which are mapped into this process and into the emulator's memory.
/// Pinned and managed memory has an address that the host can use too. Device memory has an address
/// at which the host faults.
class Allocations {
 public:
  using Kind = ProgramAllocation::Kind;

  /// `memory` must outlive this object. `capacity` is the size of the GPU's memory.
  Allocations(sim::GlobalMemory& memory, uint64_t capacity)
      : memory_(memory), capacity_(capacity) {}

  /// Maps memory for `request`, unless the request brings its own data. Fails if the GPU is full.
  RuntimeAllocation& add(RuntimeAllocation request);
  /// Adds a module's variable, for which the emulator has a buffer already. A managed variable
  /// moves to memory that the host can reach.
  RuntimeAllocation& adopt(RuntimeAllocation variable, uint64_t buffer);
  void free(RuntimeAllocation& allocation, const SourceLine& where);

  /// The allocation, freed or not, that `address` lies in or at the end of. Null if there is none.
  RuntimeAllocation* find(uint64_t address);
  RuntimeAllocation* find(const void* pointer) {
    return find(reinterpret_cast<uintptr_t>(pointer));
  }
  /// The allocation that a kernel would reach or overrun with `address`. Null if there is none.
  RuntimeAllocation* near(uint64_t address);
  const std::map<uint32_t, std::unique_ptr<RuntimeAllocation>>& by_region() const {
    return by_region_;
  }

  uint64_t capacity() const { return capacity_; }
  uint64_t used_bytes() const { return on_device_; }

 private:
  uint64_t room_on_host(uint64_t bytes);
  sim::Buffer map(RuntimeAllocation& allocation);
  RuntimeAllocation& keep(RuntimeAllocation allocation);

  sim::GlobalMemory& memory_;
  uint64_t capacity_;
  uint64_t on_device_ = 0;
  uint64_t mapped_ = 0;
  uint64_t next_unit_ = 0;
  std::map<uint32_t, std::unique_ptr<RuntimeAllocation>> by_region_;
  std::map<uint64_t, RuntimeAllocation*> on_host_;
};

}  // namespace warpscope::runtime
