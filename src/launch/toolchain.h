#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "base/error.h"

namespace warpscope {

enum class Output : uint8_t {
  optimised_ptx,  ///< Gives the emulator's results and counters.
  debug_ptx,      ///< Compiled with -G, so it follows the source and names the variables.
  machine_code,   ///< Runs on a GPU. The optimised PTX comes with it.
};

struct CompileRequest {
  std::string source;
  std::string file_name;
  std::vector<std::string> defines;  ///< Each is NAME=VALUE or NAME.
  std::vector<std::string> include_folders;
  std::string instantiate;  ///< An instance of a template kernel, such as "scale<16>".
  int capability = 90;      ///< If NVRTC lacks this one, it takes the nearest that it has.
  Output output = Output::optimised_ptx;
  std::map<std::string, std::string> headers;  ///< The texts of headers, by their #include names.
  std::string prelude;  ///< Code that precedes the source without shifting its line numbers.

  bool is_ptx = false;  ///< The source is PTX, which needs only assembling.

  auto operator<=>(const CompileRequest&) const = default;
};

struct Compiled {
  std::string ptx;
  /// Empty for a GPU that is newer than NVRTC. Its driver compiles the PTX instead.
  std::string cubin;
  std::string instantiated;              ///< The symbol of CompileRequest::instantiate.
  int capability = 0;                    ///< The compute capability that was really targeted.
  std::map<std::string, int> registers;  ///< By kernel. Only machine code has these counts.
  /// The variables that the compiler has seen being read before they are set, by source line.
  std::map<int, std::string> unset_variables;
};

struct Diagnostic {
  int line = 0;  ///< A line of the main file, or 0, as for an error in a header.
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
  /// Compiles code that may take long, and fails after `seconds`.
  virtual Compiled compile_within(double seconds, const CompileRequest& request,
                                  const std::stop_token& stop) = 0;
  /// The compute capability that the compiler targets when it is asked for `capability`.
  virtual int nearest_target(int capability) const = 0;
  /// The compiler's version, such as "13.0".
  virtual std::string version() const = 0;
};

}  // namespace warpscope
