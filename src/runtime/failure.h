#pragma once

#include <cuda_runtime_api.h>

#include <optional>

#include "arch/finding.h"
#include "program/program_run.h"

namespace warpscope::runtime {

/// Ends a call of the runtime with an error code.
struct Failure : std::exception {
  explicit Failure(cudaError_t error, Message why = {}, std::optional<FindingKind> mistake = {},
                   SourceLine other = {})
      : code(error), reason(std::move(why)), kind(mistake), related(std::move(other)) {}

  cudaError_t code;
  Message reason;                   ///< sentences, with the way out
  std::optional<FindingKind> kind;  ///< where the cause is a mistake with a name
  SourceLine related;
};

inline void require(bool holds, cudaError_t code = cudaErrorInvalidValue) {
  if (!holds) throw Failure(code);
}

/// Whether an enumeration that a program has passed lies between 0 and `last`. C allows any value.
template <class Enumeration>
bool is_in_range(Enumeration value, Enumeration last) {
  return static_cast<unsigned>(value) <= static_cast<unsigned>(last);
}

/// What `pointer` points at, for a call's result.
template <class Value>
Value& result(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Fails, which ends the program.
[[noreturn]] inline void refuse_feature(const Message& feature) {
  fail("warpscope does not have {}. docs/programs.md lists what it has; for the rest, use a GPU.",
       feature);
}

const char* error_name(cudaError_t code);
const char* error_text(cudaError_t code);

}  // namespace warpscope::runtime
