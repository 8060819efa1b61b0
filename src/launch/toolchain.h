#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "base/error.h"

namespace warpscope {

enum class Output : uint8_t {
  optimised_ptx,  ///< for results and counters in the emulator
  debug_ptx,      ///< -G: the code as written, with the names of its variables
  machine_code,   ///< for a GPU; the optimised PTX comes with it
};

struct CompileRequest {
  std::string source;
  std::string file_name;
  std::vector<std::string> defines;  ///< NAME=VALUE, or NAME
  std::vector<std::string> include_folders;
  std::string instantiate;  ///< a template kernel, such as "scale<16>"
  int capability = 90;      ///< one that NVRTC lacks is replaced by the nearest that it has
  Output output = Output::optimised_ptx;
  std::map<std::string, std::string> headers;  ///< by the name that includes them
  std::string prelude;                         ///< comes before the source, and has no lines

  bool is_ptx = false;  ///< The source is PTX, which needs only assembling.

  auto operator<=>(const CompileRequest&) const = default;
};

struct Compiled {
  std::string ptx;
  std::string cubin;         ///< empty for a GPU newer than NVRTC, whose driver then takes the PTX
  std::string instantiated;  ///< the symbol of CompileRequest::instantiate
  int capability = 0;        ///< the one that was really used
  std::map<std::string, int> registers;  ///< by kernel; only for machine code
  /// By line of the main file: a variable that the compiler has seen read before it is set.
  std::map<int, std::string> unset_variables;
};

struct Diagnostic {
  int line = 0;  ///< of the main file; 0 where it has none, as for an error in a header
  Message message;
};

class CompileError : public Error {
 public:
  CompileError(const Message& message, std::vector<Diagnostic> diagnostics)
      : Error(message), diagnostics_(std::move(diagnostics)) {}
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

constexpr double usual_compile_seconds = 60;

/// Turns device code into PTX and machine code. It needs no GPU, and any thread may use it.
class Toolchain {
 public:
  virtual ~Toolchain() = default;

  /// False in a live page, which has only the builds that were exported with it.
  virtual bool can_compile() const { return true; }
  /// Throws CompileError for a mistake in the code.
  virtual Compiled compile(const CompileRequest& request) = 0;
  /// The same for code that may take long. It fails after `seconds`.
  virtual Compiled compile_within(double seconds, const CompileRequest& request,
                                  const std::stop_token& stop) = 0;
  /// The compute capability that code for `capability` is compiled for.
  virtual int nearest_target(int capability) const = 0;
  /// "13.0"
  virtual std::string version() const = 0;
};

}  // namespace warpscope
