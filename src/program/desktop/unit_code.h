#pragma once

#include <mutex>

#include "launch/compiler.h"
#include "program/desktop/tools.h"
#include "program/program_run.h"

namespace warpscope {

/// The device code of one .cu file of a program: the PTX that ran, and the debug build and machine
/// code that nvcc and ptxas make on request. The file's kernels share this object, so that the code
/// is compiled, parsed and held in memory once. Any thread may use it.
class UnitCode final : public Compiler {
 public:
  enum class Use : uint8_t {
    /// Machine code is assembled for the one kernel that is asked for.
    single_launch,
    /// The registers of all kernels are counted at once. No GPU is involved, so the machine code
    /// itself is left out.
    running_program,
  };

  /// A unit without a file is bare PTX, which also serves as its own debug build. Such a unit needs
  /// `tools` only for its machine code and registers. `registers` are those that are known already,
  /// by compute capability and by kernel.
  UnitCode(std::optional<ProgramTools> tools, std::shared_ptr<const CompiledUnit> unit, Use use,
           std::map<int, std::map<std::string, int>> registers = {})
      : tools_(std::move(tools)),
        unit_(std::move(unit)),
        use_(use),
        registers_(std::move(registers)) {}

  /// The form of `code` must be an NvccUnit of this unit.
  std::shared_ptr<const Build> build_kernel(const DeviceCode& code, const std::string& entry,
                                            int capability, Output output,
                                            const std::stop_token& stop) override;
  int nearest_target(int capability) const override;
  /// The number of registers that each thread of the kernel needs.
  int registers(const std::string& symbol, int capability);

 private:
  struct Builds {
    std::timed_mutex mutex;
    /// By file, edited text, compute capability and kernel. The empty name stands for the build
    /// that the kernels share.
    std::map<std::tuple<std::string, uint64_t, int, std::string>, std::shared_ptr<const Build>>
        known;
  };

  Compiled compiled_again(const DeviceCode& code, Output output, const std::stop_token& stop) const;
  /// An empty `symbol` stands for all kernels.
  Compiled assembled(std::string ptx, const std::string& symbol, int capability,
                     const std::stop_token& stop) const;
  const std::map<std::string, int>& registers_of_all(int capability, const std::stop_token& stop);

  std::optional<ProgramTools> tools_;
  std::shared_ptr<const CompiledUnit> unit_;
  Use use_;
  /// One for each Output, so that no kind of build waits for another.
  std::array<Builds, 3> builds_;
  std::mutex registers_mutex_;
  std::map<int, std::map<std::string, int>> registers_;
  mutable std::mutex targets_mutex_;
  mutable std::map<int, int> targets_;
};

}  // namespace warpscope
