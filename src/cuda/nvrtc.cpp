#include "cuda/nvrtc.h"

#include <nvrtc.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "cuda/compiler_pool.h"
#include "cuda/wmma_stand_in.h"
#include "launch/compiler_log.h"

namespace warpscope::cuda {
namespace {

void check_nvrtc(nvrtcResult result) {
  if (result == NVRTC_SUCCESS) return;
  fail("The CUDA compiler (NVRTC) failed: {}. Run 'warpscope doctor'.",
       nvrtcGetErrorString(result));
}

struct DestroyProgram {
  void operator()(nvrtcProgram program) const { nvrtcDestroyProgram(&program); }
};
using Program = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram>;

std::string fetch(const Program& program, nvrtcResult (*size_of)(nvrtcProgram, size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*)) {
  size_t size = 0;
  check_nvrtc(size_of(program.get(), &size));
  std::string bytes(size, '\0');
  check_nvrtc(get(program.get(), bytes.data()));
  return bytes;
}

std::string without_terminator(std::string text) {
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

/// A -D option would also apply to NVRTC's own header, where names such as T are in use.
std::string with_defines(const CompileRequest& request) {
  std::string source = request.prelude;
  for (const std::string& define : request.defines) {
    const size_t equals = define.find('=');
    if (equals == 0 || define.empty() || define.find_first_of("\r\n") != std::string::npos) {
      fail("-D cannot be '{}'. Write NAME=VALUE, on one line.", define);
    }
    const std::string name = define.substr(0, equals);
    source += fmt::format("#undef {}\n#define {} {}\n", split(name, '(').front(), name,
                          equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  return source + "#line 1\n" + request.source + "\n";
}

std::vector<std::string> options_for(const CompileRequest& request, int target, bool machine_code) {
  std::vector<std::string> options{
      fmt::format("-arch={}_{}", machine_code ? "sm" : "compute", target),
      request.output == Output::debug_ptx ? "-G" : "-lineinfo", "-std=c++20", "--device-int128"};
  // For constexpr functions and constants, which nvcc lets device code use.
  options.emplace_back("-default-device");
  if (machine_code) options.emplace_back("--ptxas-options=-v");
  int major = 0;
  int minor = 0;
  check_nvrtc(nvrtcVersion(&major, &minor));
  // NVRTC's own cache starts the driver, and a hit has no register count in its log.
  if (major * 10 + minor >= 129) options.emplace_back("--no-cache");
  for (const std::string& folder : request.include_folders)
    options.push_back("--include-path=" + folder);
  return options;
}

int nearest_target(int capability) {
  int count = 0;
  check_nvrtc(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> targets(count);
  check_nvrtc(nvrtcGetSupportedArchs(targets.data()));
  const auto above = std::ranges::upper_bound(targets, capability);
  return above == targets.begin() ? targets.front() : *std::prev(above);
}

bool has_header(const CompileRequest& request, const char* name) {
  std::error_code ignored;
  return request.headers.contains(name) ||
         std::ranges::any_of(request.include_folders, [&](const std::filesystem::path& folder) {
           return exists(folder / name, ignored);
         });
}

/// An installed warpscope has only those of CUDA's headers that NVIDIA's licence lets it ship.
Message advice_on_headers(const CompileRequest& request, std::string_view log) {
  const auto uses_wmma = [](std::string_view text) {
    return text.find("mma.h") != std::string_view::npos;
  };
  const bool may_lack_header = log.find("open source file") != std::string_view::npos ||
                               uses_wmma(request.source) ||
                               std::ranges::any_of(request.headers | std::views::values, uses_wmma);
  if (!may_lack_header || has_header(request, "mma.h")) return {};
  return "\n" + tr("This copy of warpscope has only a part of CUDA's headers, because NVIDIA's "
                   "licence does not allow it to include the others. Run 'warpscope setup' to "
                   "fetch them.");
}

class Nvrtc final : public Toolchain {
 public:
  Compiled compile(const CompileRequest& request) override { return cuda::compile(request); }
  Compiled compile_within(double seconds, const CompileRequest& request,
                          const std::stop_token& stop) override {
    return children_.compile(request, seconds, stop);
  }
  int nearest_target(int capability) const override { return cuda::nearest_target(capability); }
  std::string version() const override { return compiler_version(); }

 private:
  CompilerPool children_;
};

}  // namespace

Compiled compile(const CompileRequest& request) {
  nvrtcProgram handle = nullptr;
  std::vector<const char*> header_names;
  std::vector<const char*> header_texts;
  for (const auto& [name, text] : request.headers) {
    header_names.push_back(name.c_str());
    header_texts.push_back(text.c_str());
  }
  if (!has_header(request, "mma.h")) {
    header_names.push_back("mma.h");
    header_texts.push_back(wmma_stand_in());
  }
  check_nvrtc(nvrtcCreateProgram(&handle, with_defines(request).c_str(), request.file_name.c_str(),
                                 static_cast<int>(header_names.size()), header_texts.data(),
                                 header_names.data()));
  const Program program(handle);
  if (request.instantiate.find_first_of("\r\n") != std::string::npos)
    fail("A kernel's name must be on one line. Write it as 'name<16>'.");
  if (!request.instantiate.empty())
    check_nvrtc(nvrtcAddNameExpression(handle, request.instantiate.c_str()));

  Compiled compiled{.capability = nearest_target(request.capability)};
  const bool machine_code = request.output == Output::machine_code;
  const std::vector<std::string> options = options_for(request, compiled.capability, machine_code);
  std::vector<const char*> pointers;
  pointers.reserve(options.size());
  for (const std::string& option : options) pointers.push_back(option.c_str());
  const nvrtcResult result =
      nvrtcCompileProgram(handle, static_cast<int>(pointers.size()), pointers.data());
  const std::string log =
      without_terminator(fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog));
  if (result != NVRTC_SUCCESS) {
    throw CompileError(tr("{} does not compile:\n{}", request.file_name, trim(log)) +
                           advice_on_headers(request, log),
                       diagnostics_in(log, request.file_name));
  }

  compiled.ptx = without_terminator(fetch(program, nvrtcGetPTXSize, nvrtcGetPTX));
  compiled.registers = registers_by_kernel(log);
  compiled.unset_variables = unset_variables_in(log, request.file_name);
  if (machine_code && compiled.capability / 10 == request.capability / 10) {
    compiled.cubin = fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN);
  }
  if (!request.instantiate.empty()) {
    const char* symbol = nullptr;
    check_nvrtc(nvrtcGetLoweredName(handle, request.instantiate.c_str(), &symbol));
    compiled.instantiated = symbol;
  }
  return compiled;
}

std::string compiler_version() {
  int major = 0;
  int minor = 0;
  check_nvrtc(nvrtcVersion(&major, &minor));
  return fmt::format("{}.{}", major, minor);
}

std::unique_ptr<Toolchain> make_toolchain() { return std::make_unique<Nvrtc>(); }

}  // namespace warpscope::cuda
