#pragma once

#include <functional>
#include <map>
#include <optional>

#include "program/program_run.h"
#include "runtime/debug_scopes.h"
#include "syntax/call_site.h"

namespace warpscope::runtime {

/// The place in the program's own code from which a call was made.
struct CallSite {
  SourceLine where;
  SourceLine caller;  ///< The line that called the function which `where` is in.
  size_t path = 0;    ///< A hash of all the program's own lines on the call stack.
};

/// Answers questions about the host's code from its DWARF debug information and its sources.
class HostCode {
 public:
  /// `built_from` has the texts that the program was compiled from, and must outlive this object.
  HostCode(const Sources& built_from, std::function<bool(const fs::path&)> is_library_file)
      : built_from_(built_from), is_library_file_(std::move(is_library_file)) {}

  /// Finds the calling thread's site by unwinding its stack. In a signal handler, `interrupted` is
  /// the instruction at which the signal came.
  const CallSite& site(uintptr_t interrupted = 0);
  /// The file's text as it was compiled. Any other file is read from disk, and is empty if that
  /// fails.
  const std::string& source(const std::string& file);
  const WrittenCall& written(const SourceLine& where, const std::string& function);
  /// The bytes from `pointer` to the end of the global or local variable that it lies in, if known.
  std::optional<uint64_t> room_in_variable(const void* pointer);

 private:
  Dwfl* modules();
  /// The program's own lines at an instruction, beginning with the innermost inlined function.
  const std::vector<SourceLine>& own_lines_at(uintptr_t instruction);
  std::optional<uint64_t> room_on_stack(uintptr_t address);

  const Sources& built_from_;
  std::function<bool(const fs::path&)> is_library_file_;
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> modules_{nullptr, dwfl_end};
  DebugScopes scopes_;
  std::map<uintptr_t, std::vector<SourceLine>> lines_;
  std::map<std::vector<void*>, CallSite> sites_;
  std::map<std::string, std::string> sources_;
  std::map<std::pair<SourceLine, std::string>, WrittenCall> calls_;
};

}  // namespace warpscope::runtime
