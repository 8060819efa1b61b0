#include "program/execution.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <set>
#include <utility>

#include "base/hash.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "platform/system.h"
#include "program/builder.h"

namespace warpscope {
namespace {

constexpr size_t most_printed_bytes = 16 << 20;
constexpr uint64_t most_kept_bytes = uint64_t{2} << 30;
constexpr double long_run_seconds = 30;

fs::path runs_folder() { return cache_folder() / "runs"; }

fs::path kept_file(const fs::path& source) {
  return runs_folder() / fmt::format("{:016x}.run", text_hash(whole_path(source).string()));
}

/// A new folder that goes away with this.
struct Scratch {
  explicit Scratch(const fs::path& in) {
    fs::create_directories(in);
    std::string name = in / "warpscope-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      fail("The run cannot be recorded in {}. Check that its disk has room.", in.string());
    path = name;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

bool is_built(const fs::path& file) {
  const std::set<std::string> parts{".cu", ".c", ".cc", ".cpp", ".cxx", ".o", ".a", ".so"};
  return !parts.contains(file.extension());
}

fs::path build(const ProgramTools& tools, const ProgramCommand& command,
               const ExecutionOptions& options, const std::stop_token& stop) {
  std::vector<std::string> words;
  for (const std::string& name : command.files) {
    const fs::path file = fs::path(command.folder) / name;
    if (!fs::is_regular_file(file)) fail("There is no file {}. Check its name.", name);
    if (options.sandbox && !lies_in(file, command.folder))
      fail(
          "{} lies outside the current folder, which is all that --sandbox shows. Start it in the "
          "submission's own folder.",
          name);
    words.push_back(name.starts_with('-') ? "./" + name : name);
    if (!is_built(file)) continue;
    const MappedFile content = map_file(file);
    const std::string_view bytes(reinterpret_cast<const char*>(content.start.get()), content.size);
    if (command.files.size() > 1 || !bytes.starts_with("\177ELF") ||
        bytes.find(tools.runtime.filename().string()) == std::string_view::npos)
      fail(
          "{} is neither a .cu, .cpp or .c file nor a program from 'warpscope nvcc'. Give the "
          "program's source files; its own arguments follow '--'.",
          name);
    return file;
  }
  words.insert(words.end(), command.options.begin(), command.options.end());
  ProgramBuilder builder(tools, parse_nvcc_line(words), command.folder,
                         options.gpu.generation.capability, stop);
  fs::path program = builder.program();
  if (options.on_errors) options.on_errors(builder.warnings());
  return program;
}

/// Under the name of each of its files, and of each that has a kernel of it.
void keep(const fs::path& file, const ProgramRun& run) {
  std::set<fs::path> names;
  for (const std::string& source : run.command.files)
    names.insert(kept_file(fs::path(run.command.folder) / source));
  for (const CompiledUnit& unit : run.units)
    names.insert(kept_file(fs::path(unit.folder) / unit.file));
  for (const ProgramKernel& kernel : run.kernels) {
    if (!kernel.is_of_library) names.insert(kept_file(kernel.file));
  }
  for (const fs::path& name : names) {
    const fs::path link = fs::path(file) += ".link";
    fs::create_hard_link(file, link);
    fs::rename(link, name);
  }
  trim_folder(runs_folder(), most_kept_bytes);
}

}  // namespace

std::shared_ptr<const ProgramRun> execute(const fs::path& data_folder,
                                          const ProgramCommand& command,
                                          const ExecutionOptions& options,
                                          const std::stop_token& stop) {
  ProgramTools tools(data_folder);
  const Scratch scratch(options.sandbox ? fs::temp_directory_path() : runs_folder());
  std::optional<Sandbox> sandbox;
  fs::path work = scratch.path;
  if (options.sandbox) {
    sandbox.emplace(tools, command.folder, scratch.path, *options.sandbox);
    tools.cache = (work /= "work") / "builds";
    tools.runner = std::bind_front(&Sandbox::run, &*sandbox);
  }
  const RunOrder order{work / "run",
                       work / (options.gpu.name + ".toml"),
                       options.checks,
                       options.instruction_budget,
                       sandbox ? 0 : options.history_bytes,
                       options.kept_launch,
                       options.uses_real_clock};
  start_run_file(order.run_file);
  write_new_file(order.card_file, profile_text(options.gpu));
  // Whatever the program puts in its place, this name stays that of a plain file.
  const fs::path file = scratch.path / "record";
  fs::create_hard_link(order.run_file, file);

  std::string printed;
  Command running{.words = command.arguments,
                  .folder = command.folder,
                  .environment = {{order_variable, text_of(order)}},
                  .shares_input = options.shares_input,
                  .on_errors = options.on_errors};
  running.words.insert(running.words.begin(), build(tools, command, options, stop));
  running.on_output = [&](std::string_view text) {
    printed += text.substr(0, most_printed_bytes - printed.size());
    if (options.on_output) options.on_output(text);
  };
  const Stopwatch watch;
  Message stopped;
  running.may_go_on = [&, has_told = false](int) mutable {
    if (options.on_long_run && watch.seconds() > long_run_seconds && !std::exchange(has_told, true))
      options.on_long_run();
    if (watch.seconds() > options.seconds.value_or(INFINITY))
      stopped =
          tr("The program was still running after {:g} s, and was stopped. Look for an endless "
             "loop, or raise --time-limit.",
             *options.seconds);
    return stopped.empty();
  };
  int status = 128 + SIGKILL;
  try {
    status = tools.runner(running, stop);
  } catch (const Sandbox::LimitPassed& limit) {
    stopped = limit.message();
  }
  if (stop.stop_requested()) stopped = tr("The program was stopped while it was still running.");

  uint64_t valid_bytes = 0;
  ProgramRun run = parse_run(map_file(file), &valid_bytes);
  if (!stopped.empty()) run.ending = Ending{stopped, run.ending ? run.ending->where : SourceLine()};
  if (!run.ending && status == 128 + SIGKILL)
    run.ending =
        Ending{tr("The program was killed, most likely because this computer ran out of memory. "
                  "Use smaller arrays.")};
  run.command = command;
  run.card = options.gpu.card;
  run.was_checked = options.checks;
  run.printed = std::move(printed);
  run.exit_status = status;
  if (run.printed.size() == most_printed_bytes)
    run.notes.push_back(
        tr("Only the first {} that it printed are kept.", bytes_text(most_printed_bytes)));
  if (!sandbox) {
    fs::resize_file(file, valid_bytes);
    RunWriter writer(file);
    if (run.ending) writer.add(*run.ending);
    writer.add_summary(run);
    keep(file, run);
  }
  return std::make_shared<const ProgramRun>(std::move(run));
}

std::shared_ptr<const ProgramRun> kept_run(const fs::path& file) {
  const fs::path kept = kept_file(file);
  return fs::exists(kept) ? std::make_shared<const ProgramRun>(parse_run(map_file(kept))) : nullptr;
}

}  // namespace warpscope
