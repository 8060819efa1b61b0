#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/message.h"
#include "sim/trace/tracer.h"

namespace warpscope::sim {

struct VariableValue {
  std::string name;
  std::optional<Message> value;  ///< Empty before the variable is set.
};

/// The source's variables that are in scope for `thread`, with the parameters last. Only a -G build
/// has any.
std::vector<VariableValue> variables_of(const Tracer& state, uint32_t thread);

/// The number in `bits`, as a value of `type`.
double number_of(const ptx::SourceType& type, uint64_t bits);

}  // namespace warpscope::sim
