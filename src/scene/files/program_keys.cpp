#include "scene/files/program_keys.h"

#include "kernels/arguments.h"
#include "scene/programs.h"

namespace warpscope {
namespace {

/// A program is often received without the folders that it was in.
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

/// The lessons' own programs are part of warpscope, and may run without being asked to.
bool is_installed(const ProgramCommand& command, const fs::path& data_folder) {
  const auto is_ours = [&](const fs::path& file) { return lies_in(file, data_folder / "assets"); };
  return command.options.empty() && command.arguments.empty() && is_ours(command.folder) &&
         std::ranges::all_of(command.files, is_ours);
}

/// Null where it cannot be built, as without nvcc.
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

LaunchConfig as_in_its_file(const LaunchConfig& launch) {
  const KernelSpec& kernel = *launch.kernel;
  if (kernel.recorded() == nullptr || !kernel.program->run || !kernel.program->launch)
    return launch;
  const ProgramRun& run = *kernel.program->run;
  const ProgramKernel& ran = run.kernels[run.launches[*kernel.program->launch].kernel];
  const fs::path file =
      (fs::path(run.units[ran.unit].folder) / run.units[ran.unit].file).lexically_normal();
  KernelSpec usual = kernel;
  if (file != kernel.file)
    usual = {.name = kernel.name,
             .file = file,
             .source = read_source(file),
             .entry = ran.is_of_library ? "" : kernel.entry};
  LaunchConfig config = launch;
  config.kernel = std::make_shared<const KernelSpec>(std::move(usual));
  return config;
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
                          const std::function<LaunchConfig()>& read_usual) {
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
      scene.text(key);  // they are known, and not needed
    scene.tables("headers");
    return with_program_launch(resources, settings, run, *link.launch, resources.closing());
  }

  LaunchConfig usual;
  try {
    usual = read_usual();
  } catch (const Error&) {  // its kernel may need the whole program to compile
    usual = default_config(resources.kernels().find("matmul-tiled"), settings.gpu);
  }
  // The text that the scene carries is the one to run.
  for (std::string& file : command.files) {
    if (usual.kernel->manifest.empty() && fs::path(file).filename() == main_file.filename())
      file = usual.kernel->file;
  }
  if (is_same && !link.launch) link.run = run;
  if (!link.run) folder.note_unrun_program();
  return with_program(std::move(usual), std::move(link));
}

}  // namespace warpscope
