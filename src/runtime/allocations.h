#pragma once

#include <map>

#include "program/program_run.h"
#include "sim/memory.h"

namespace warpscope::runtime {

/// Memory that the device can reach, or once could.
struct RuntimeAllocation : ProgramAllocation {
  uint64_t address = 0;         ///< as the program sees it
  uint64_t device_address = 0;  ///< in its buffer's own region
  uint8_t* data = nullptr;
  std::optional<uint32_t> number;  ///< in the journal
  std::string size_text;           ///< as the program has written it
  std::string type;                ///< likewise; empty where unknown
  uint64_t row_bytes = 0;
  std::string symbol;  ///< of a variable
  std::optional<SourceLine> freed_at;
  uint64_t version = 0;              ///< grows with each write that the runtime knows of
  std::shared_ptr<ByteSet> written;  ///< null once all of it is, or may be

  bool is_on_host() const { return address < sim::end_of_host_memory; }
  /// A kernel reaches registered memory by another address than the host does.
  uint64_t kernel_address() const { return kind == Kind::registered ? device_address : address; }
  /// The host writes pinned and managed memory without a call, so `version` alone cannot show a
  /// change there. This is 0 for other memory.
  size_t hash_of_host_content() const;
  void note_written(uint64_t begin, uint64_t end);
};

class Allocations {
 public:
  using Kind = ProgramAllocation::Kind;

  /// `memory` must outlive it.
  Allocations(sim::GlobalMemory& memory, uint64_t capacity)
      : memory_(memory), capacity_(capacity) {}

  /// Maps memory for `request`, unless it has its data already. Throws CallFailure where the card
  /// is full.
  RuntimeAllocation& add(RuntimeAllocation request);
  /// For a module's variable, which has a buffer already. A managed one gets another.
  RuntimeAllocation& adopt(RuntimeAllocation variable, uint64_t buffer);
  void free(RuntimeAllocation& allocation, const SourceLine& where);

  /// The one that `address` lies in or at the end of, freed or not; null for none.
  RuntimeAllocation* find(uint64_t address);
  RuntimeAllocation* find(const void* pointer) {
    return find(reinterpret_cast<uintptr_t>(pointer));
  }
  /// The one that a kernel would reach or overrun with it.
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
