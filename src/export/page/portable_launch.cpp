#include "export/page/portable_launch.h"

#include <algorithm>

#include "analysis/shared_types.h"
#include "base/text.h"
#include "export/page/kernel_ptx.h"
#include "export/page/private_paths.h"
#include "kernels/source/device_code.h"
#include "kernels/source/kernels.h"
#include "ptx/parser.h"
#include "sim/linker.h"

namespace warpscope {
namespace {

/// Blanks the host code and the other kernels. The lines keep their numbers.
std::string device_source(const DeviceCode& code, const Build& build) {
  // Code that is compiled already may be a stranger's, and so it reads no header.
  const auto* const own = std::get_if<CudaSource>(&code.form);
  const CudaSource form =
      own != nullptr ? *own : CudaSource{.allowed_headers = std::set<fs::path>()};
  const source::Unit unit(code.file, code.source, form.include_folders, code.defines,
                          form.allowed_headers);
  const std::string name = ptx::source_name(build.kernel->name);
  CompileRequest request{.instantiate = name.ends_with('>') ? name : ""};
  put_device_code(unit, request, name.substr(0, name.find('<')));

  // Without a program's own macros, an #if can hide a line that was compiled after all.
  const auto original = split(code.source.text(), '\n');
  auto kept = split(request.source, '\n');
  kept.resize(original.size());
  for (const sim::Routine& routine : build.program()->routines) {
    for (const ptx::Instruction& instruction : routine.function->body) {
      const auto index = static_cast<size_t>(instruction.line - 1);
      if (index < kept.size() && trim(kept[index]).empty()) kept[index] = original[index];
    }
  }
  std::string text;
  for (const std::string_view line : kept) text.append(trim(line).empty() ? "" : line) += '\n';
  text.erase(text.find_last_not_of('\n') + 1);
  return text + '\n';
}

std::set<std::string> symbols_needed(const Launch& launch, const Build& build) {
  std::set<std::string> symbols{build.kernel->name};
  for (const auto& [symbol, bytes] : launch.variables) symbols.insert(symbol);
  if (launch.address_space) {
    for (const auto& [symbol, address] : launch.address_space->variables) symbols.insert(symbol);
  }
  return symbols;
}

}  // namespace

Launch portable_launch(Compiler& compiler, Launch launch, const std::stop_token& stop) {
  const auto optimised = compiler.build(launch, Output::optimised_ptx, stop);
  const auto debug = compiler.build(launch, Output::debug_ptx, stop);
  const SharedTypes types(compiler, launch, stop);
  DeviceCode& code = launch.code;
  page::PrivatePaths paths;
  paths.add_folder(code.file.parent_path());
  const bool is_own_source = ptx::is_ptx_file(code.file.native());

  // The builds of a kernel in an anonymous namespace can have different symbols. Each build is then
  // left with one kernel, which needs no name.
  launch.entry = optimised->kernel->name;
  const auto carried = [&](const Build* build) -> SharedText {
    if (build == nullptr) return {};
    if (build->kernel->name != launch.entry) launch.entry.clear();
    const std::string& ptx = build->compiled.ptx;
    return paths.hidden_in_ptx(
        is_own_source ? ptx : page::ptx_needed_by(ptx, symbols_needed(launch, *build)));
  };
  const auto differing = [&](const Build* build) {
    return build != nullptr && build->compiled.ptx != optimised->compiled.ptx ? build : nullptr;
  };
  PtxCode form{carried(optimised.get()), carried(differing(debug.get())),
               carried(differing(types.probe())), debug->compiled.unset_variables};

  if (!is_own_source && optimised->module->is_debug) {
    // The assembler refuses debug information that has been cut down, but accepts empty sections.
    if (form.debug.text().empty()) form.debug = form.optimised;
    const std::string& ptx = form.optimised.text();
    form.optimised = ptx.substr(0, ptx.find(".section .debug_info")) +
                     ".section .debug_info\n{\n}\n.section .debug_abbrev\n{\n}\n";
  }

  if (is_own_source) {
    code.source = form.optimised;
  } else if (!code.is_trusted) {
    code.source = paths.hidden(device_source(code, *debug));
  }
  // NVRTC knows a file by a name in plain ASCII, which the PTX's lines refer to.
  code.file = std::holds_alternative<CudaSource>(code.form)
                  ? fs::path(source::Unit(code.file, "", {}, {}).files().front().name)
                  : code.file.filename();
  code.form = std::move(form);
  code.is_trusted = false;
  for (std::string& define : code.defines) define = paths.hidden(define);
  for (std::string& text : launch.argument_texts) text = fs::path(text).filename();
  for (Message& note : launch.guessed_values.notes) note = paths.hidden(note);
  return launch;
}

}  // namespace warpscope
