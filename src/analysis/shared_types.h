#pragma once

#include "launch/compiler.h"

namespace warpscope {

/// The types of a kernel's shared variables, from the compiler.
///
/// PTX gives only their sizes, and DWARF leaves out those that are declared inside a function. So a
/// copy of the source is compiled with a pointer to each, whose type DWARF does describe.
class SharedTypes {
 public:
  SharedTypes(Compiler& compiler, const Launch& launch, const std::stop_token& stop);

  /// Returns the type of the PTX variable `symbol`, whose size is `bytes`. An unknown type has
  /// Kind::other.
  ptx::SourceType of(const std::string& symbol, uint64_t bytes) const;

  /// The build that states the types. It is null if the source has no shared memory.
  const Build* probe() const { return build_.get(); }

 private:
  std::shared_ptr<const Build> build_;
};

}  // namespace warpscope
