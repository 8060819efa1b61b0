#pragma once

#include "kernels/source/kernels.h"
#include "ptx/debug_info.h"

/// What PTX without debug information says about how one of its kernels is launched.
namespace warpscope {

struct PtxParameter {
  ptx::SourceVariable variable;
  /// The type is inferred from the instructions, so the user's argument may overrule it.
  bool is_inferred = false;
};

/// The names come from `written`, the parameters in the CUDA source, which may be empty, or else
/// from the PTX. The types come from the kernel's mangled name, or else from `written`, or else
/// from the loads and stores that each parameter leads to.
std::vector<PtxParameter> describe_parameters(const ptx::Module& module,
                                              const ptx::Function& kernel,
                                              const std::vector<source::Parameter>& written);

/// The type of an inferred parameter of `bytes` bytes, as the argument `text` shows it.
ptx::SourceType type_shown_by(const std::string& text, ptx::SourceType inferred, uint64_t bytes);

/// A CUDA kernel called `outline` that uses the same thread indices as `kernel`, and reads and
/// writes the same parameters. The defaults of a launch are guessed from CUDA text, and this stands
/// in where there is none.
std::string outline_of(const ptx::Module& module, const ptx::Function& kernel,
                       const std::vector<ptx::SourceVariable>& parameters);

}  // namespace warpscope
