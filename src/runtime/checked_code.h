#pragma once

#include "runtime/modules.h"

namespace warpscope::runtime {

/// Provides the builds that the checks of one kernel need. The optimised build is the PTX that
/// runs, so only the -G build needs nvcc. For a library's kernel, the optimised build has the lines
/// of the user's functor.
class CheckedCode final : public Compiler {
 public:
  CheckedCode(const LoadedKernel& kernel, std::shared_ptr<const Build> as_run, std::string file,
              const SharedText& source);

  const DeviceCode& device_code() const { return code_; }

  std::shared_ptr<const Build> build_kernel(const DeviceCode& code, const std::string& entry,
                                            int capability, Output output,
                                            const std::stop_token& stop) override;
  int nearest_target(int capability) const override {
    return compiler_->nearest_target(capability);
  }
  /// The user's file, whose lines the code has.
  const std::string& file() const { return file_; }
  const Build& as_run() const { return *as_run_; }

 private:
  std::shared_ptr<UnitCode> compiler_;
  std::shared_ptr<const Build> as_run_;
  std::string file_;
  DeviceCode code_;
};

/// Makes each kernel's CheckedCode once, and keeps it.
class CheckedCodes {
 public:
  explicit CheckedCodes(DeviceContext& context) : context_(context) {}

  /// Returns null for a library's kernel that has none of the user's code in it.
  const std::shared_ptr<CheckedCode>& of(const LoadedKernel& kernel);
  /// Whether nvcc makes a -G build of the kernel's file in a fraction of a second. It needs many
  /// seconds for a file that uses one of CUDA's template libraries.
  bool compiles_quickly(const LoadedKernel& kernel) const;

 private:
  std::string path_of(const LoadedModule& module, const std::string& file) const;
  std::shared_ptr<const Build> build_of(const std::shared_ptr<const ptx::Module>& module,
                                        const LoadedKernel& kernel);
  std::shared_ptr<CheckedCode> find_users_code(const LoadedKernel& kernel);

  DeviceContext& context_;
  std::map<const LoadedKernel*, std::shared_ptr<CheckedCode>> codes_;
  std::map<const LoadedModule*, std::shared_ptr<const ptx::Module>> with_users_lines_;
  /// The builds of one module share their debug information with the first.
  std::map<const ptx::Module*, std::shared_ptr<const Build>> first_builds_;
};

}  // namespace warpscope::runtime
