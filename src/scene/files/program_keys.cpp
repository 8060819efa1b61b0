#include "scene/files/program_keys.h"

#include "kernels/arguments.h"
#include "scene/programs.h"

namespace warpscope {
namespace {

/// Finds a file of the program. A program is often passed on without its folders, so a missing file
/// is looked for beside the scene.
fs::path place_of(const fs::path& name, SceneFolder& folder) {
  std::error_code ignored;
  return fs::exists(folder.path_of(name), ignored) ? folder.use(name)
                                                   : folder.path_of(name.filename());
}

std::vector<std::string> whole_files(const ProgramCommand& command) {
  std::vector<std::string> files = command.files;
  for (std::string& file : files) file = (fs::path(command.folder) / file).lexically_normal();
  return files;
}

/// The lessons' own programs are part of warpscope, and may run without the user's consent.
bool is_installed(const ProgramCommand& command, const fs::path& data_folder) {
  const auto is_ours = [&](const fs::path& file) { return lies_in(file, data_folder / "assets"); };
  return command.options.empty() && command.arguments.empty() && is_ours(command.folder) &&
         std::ranges::all_of(command.files, is_ours);
}

/// Returns null where the program cannot be built, for example without nvcc.
std::shared_ptr<const ProgramRun> run_installed(const ProgramCommand& command, Resources& resources,
                                                const LaunchConfig& settings,
                                                SceneFolder& folder) try {
  return resources.programs().run(command, {.gpu = settings.gpu, .checks = true},
                                  resources.closing());
} catch (const Error& problem) {
  folder.note_unbuilt_program(message_of(problem));
  return nullptr;
}

}  // namespace

FileSource stand_in_for(const LaunchConfig& config) {
  FileSource own{.text = config.kernel_text(), .entry = config.name()};
  if (!config.program || !config.program->run || !config.program->launch) return own;
  const ProgramRun& run = *config.program->run;
  const ProgramKernel& ran = run.kernels[run.launches[*config.program->launch].kernel];
  const fs::path file =
      (fs::path(run.units[ran.unit].folder) / run.units[ran.unit].file).lexically_normal();
  if (file == config.file()) return own;
  return {.text = read_kernel_text(file), .entry = ran.is_of_library ? "" : own.entry};
}

void write_program(TomlWriter& out, const std::string& name, const ProgramLink& program) {
  out.begin_table(name + ".program");
  out.texts("files", whole_files(program.command));
  out.texts("options", program.command.options);
  out.texts("arguments", program.command.arguments);
  out.text("folder", program.command.folder);
  if (program.launch) out.plain("launch", *program.launch);
}

LaunchConfig read_program(const TomlTable& scene, SceneFolder& folder, Resources& resources,
                          const LaunchConfig& settings,
                          const std::function<LaunchConfig()>& read_stand_in) {
  const TomlTable table = *scene.table("program");
  std::error_code ignored;
  const fs::path stated = folder.path_of(table.text("folder").value_or("."));
  ProgramLink link{
      ProgramCommand{table.texts("files"), table.texts("options"), table.texts("arguments"),
                     whole_path(fs::is_directory(stated, ignored) ? stated : folder.path_of("."))},
      table.integer("launch", 0, INT32_MAX)};
  table.refuse_others();
  ProgramCommand& command = link.command;
  const fs::path main_file = scene.required_text("kernel");
  if (command.files.empty()) command.files = {main_file};
  for (std::string& file : command.files) file = place_of(file, folder).lexically_normal();

  const auto run = is_installed(command, resources.data_folder())
                       ? run_installed(command, resources, settings, folder)
                       : resources.programs().latest_run(command.files.front());
  const fs::path here = place_of(main_file, folder);
  const bool is_same = run && whole_files(run->command) == command.files &&
                       run->command.options == command.options &&
                       run->command.arguments == command.arguments && !is_outdated(*run) &&
                       (!scene.has("source") ||
                        (fs::exists(here, ignored) && read_source(here) == scene.text("source")));
  if (is_same && link.launch && *link.launch < run->launches.size() &&
      run->launches[*link.launch].data) {
    for (const char* const key : {"source", "entry"})
      scene.text(key);  // Reading these keys marks them as known, though they are not needed.
    scene.tables("headers");
    return with_program_launch(resources, settings, run, *link.launch, resources.closing());
  }

  LaunchConfig stand_in;
  try {
    stand_in = read_stand_in();
  } catch (const Error&) {  // The kernel may compile only as a part of the whole program.
    stand_in = default_config(resources.kernels().find("matmul-tiled"), settings.gpu);
  }
  // The text that the scene carries is the one to run.
  for (std::string& file : command.files) {
    if (stand_in.from_file() != nullptr && fs::path(file).filename() == main_file.filename())
      file = stand_in.file();
  }
  if (is_same && !link.launch) link.run = run;
  if (!link.run) folder.note_unrun_program();
  stand_in.program = std::move(link);
  return stand_in;
}

}  // namespace warpscope
