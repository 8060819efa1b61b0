#pragma once

#include "program/unit_code.h"

namespace warpscope {

/// The compiler of one kernel of a program. Its code comes from that of the kernel's whole file.
class ProgramCode final : public Compiler {
 public:
  ProgramCode(std::shared_ptr<UnitCode> unit, const ProgramKernel& kernel)
      : unit_(std::move(unit)), kernel_{kernel.symbol, kernel.file, kernel.source} {}
  /// For a kernel that is opened on its own.
  ProgramCode(ProgramTools tools, std::shared_ptr<const CompiledUnit> unit,
              const ProgramKernel& kernel)
      : ProgramCode(std::make_shared<UnitCode>(std::move(tools), std::move(unit),
                                               UnitCode::Use::single_launch),
                    kernel) {}

  /// A module with this as its compiler.
  static Module module_of(const std::shared_ptr<ProgramCode>& code);

  std::shared_ptr<const Build> build_kernel(const Module& module, const std::string& entry,
                                            int capability, Output output,
                                            const std::stop_token& stop) override;
  int nearest_target(int capability) const override;
  /// For each thread.
  int registers(int capability) const { return unit_->registers(kernel_.symbol, capability); }

 private:
  struct Kernel {
    std::string symbol;
    std::string file;
    SharedText text;
    const std::string& source = text.text();
  };
  struct Builds {
    std::timed_mutex at_work;
    std::map<std::pair<uint64_t, int>, std::shared_ptr<const Build>> by_text_and_card;
  };

  std::shared_ptr<UnitCode> unit_;
  Kernel kernel_;
  std::array<Builds, 3> builds_;  ///< by Output, so that none waits for another
};

}  // namespace warpscope
