#include "figure/scene/kernel_keys.h"

#include <algorithm>

#include "base/text.h"
#include "experiment/data/npy.h"
#include "experiment/kernel/arguments.h"
#include "experiment/kernel/edits.h"
#include "figure/scene/array_keys.h"
#include "figure/scene/carried_files.h"

namespace warpscope::figure {
namespace {

using experiment::ArraySpec;
using experiment::Experiment;
using experiment::KernelSpec;
using experiment::source::LaunchChoice;

bool names_data_file(const std::string& argument) {
  const std::string extension = lower_case(fs::path(argument).extension().string());
  return extension == ".npy" || extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

/// A structure's bytes count as an array.
ArraySpec data_of(const experiment::Argument& argument) {
  if (argument.array) return *argument.array;
  experiment::Array bytes(experiment::ElementType::u8, {argument.value.size()});
  std::ranges::copy(argument.value, bytes.bytes().begin());
  return spec_of(std::move(bytes));
}

std::optional<std::string> text_if_readable(const fs::path& file) {
  try {
    return read_text(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The file that the scene was saved from, while nothing in it has changed; else a fresh copy.
fs::path place_source(const TomlTable& table, Experiment& settings) {
  fs::path original = table.folder() / table.required_text("kernel");
  const auto source = table.text("source");
  CarriedFiles files;
  for (const TomlTable& header : table.tables("headers")) {
    files[header.required_text("name")] = header.text("source").value_or("");
    header.refuse_others();
  }
  if (!source) return original;
  if (text_if_readable(original) == source &&
      headers_of(original, table.text("edited_source").value_or("") + '\n' + *source,
                 settings.include_folders) == files)
    return original;
  settings.include_folders.clear();
  files[original.filename().string()] = *source;
  return table.blaming("kernel", [&] { return unpack(files); }) / original.filename();
}

std::vector<std::string> place_arguments(const TomlTable& table) {
  std::vector<std::string> arguments = table.texts("arguments");
  for (std::string& argument : arguments) {
    if (names_data_file(argument)) argument = table.folder() / argument;
  }
  for (const TomlTable& data : table.tables("data")) {
    const size_t index = data.integer("argument", 0, INT32_MAX).value_or(0);
    if (index >= arguments.size()) data.refuse("argument", "is past the end of 'arguments'.");
    const ArraySpec array = read_array(data);
    if (!array.data) data.refuse("base64", "is missing. Add it.");
    // The bytes only give the folder a name of its own.
    const auto bytes = array.data->bytes();
    const std::string name = fs::path(arguments[index]).stem().string() + ".npy";
    const fs::path folder = unpack({{"bytes", {bytes.begin(), bytes.end()}},
                                    {"form", name_of(array.type) + data.required_text("shape")}});
    write_npy(folder / name, *array.data);
    arguments[index] = folder / name;
  }
  return arguments;
}

Experiment read_user_kernel(const TomlTable& table, experiment::Workshop& workshop,
                            Experiment settings, const LaunchChoice& given) {
  experiment::UserKernel wish{.launch = given};
  wish.file = place_source(table, settings);
  wish.arguments = place_arguments(table);
  wish.entry = table.text("entry").value_or("");
  Experiment launch = table.blaming("kernel", [&] {
    wish.text = experiment::read_source(wish.file);
    return user_experiment(workshop.builder(), wish, settings);
  });
  if (const auto expected = table.table("expected")) {
    KernelSpec kernel = *launch.kernel;
    kernel.expected = read_array(*expected);
    kernel.reference = "expected";
    if (!kernel.output ||
        experiment::element_count(kernel.expected->shape) !=
            experiment::element_count(kernel.parameters[*kernel.output].argument.array->shape))
      table.refuse("expected", "must have as many elements as the kernel's output.");
    launch.kernel = std::make_shared<const KernelSpec>(std::move(kernel));
  }
  return launch;
}

Experiment read_built_in(const TomlTable& table, experiment::Workshop& workshop,
                         const Experiment& settings, const LaunchChoice& given) {
  const std::string name = table.required_text("kernel");
  Experiment launch =
      built_in_experiment(table.blaming("kernel", [&] { return workshop.kernel(name); }), settings);
  launch.block = given.block.value_or(launch.block);
  launch.grid = given.grid;
  launch.shared_bytes = given.shared_bytes.value_or(0);
  return launch;
}

std::string edited_source(const TomlTable& table, std::string source) {
  source = table.text("edited_source").value_or(source);
  const std::vector<std::string> pairs = table.texts("replace");
  for (size_t i = 0; i < pairs.size(); i += 2) {
    if (i + 1 == pairs.size() || pairs[i].empty() || source.find(pairs[i]) == std::string::npos)
      table.refuse("replace", "must list, in pairs, a text that the source has and a new one.");
    source = replace_all(source, pairs[i], pairs[i + 1]);
  }
  for (const int line : table.lines("without_barriers")) {
    source = table.blaming("without_barriers",
                           [&] { return experiment::with_barrier_toggled(source, line); });
  }
  return source;
}

}  // namespace

void write_kernel(TomlWriter& out, const KernelSpec& kernel) {
  out.text("kernel", kernel.is_built_in ? kernel.name : fs::absolute(kernel.file).string());
  if (kernel.is_built_in) return;
  if (!kernel.entry.empty()) out.text("entry", kernel.entry);
  out.texts("arguments", kernel.argument_texts);
}

void write_kernel_contents(TomlWriter& out, const std::string& name, const Experiment& launch) {
  const KernelSpec& kernel = *launch.kernel;
  if (kernel.is_built_in) {
    if (kernel.is_edited) out.text("edited_source", kernel.source);
    return;
  }
  // An edit need not compile, so the parameters are learnt from the text before it.
  const std::string source =
      kernel.is_edited ? text_if_readable(kernel.file).value_or(kernel.source) : kernel.source;
  out.text("source", source);
  if (source != kernel.source) out.text("edited_source", kernel.source);
  for (const auto& [path, text] :
       headers_of(kernel.file, kernel.source + '\n' + source, launch.include_folders)) {
    out.begin_list_entry(name + ".headers");
    out.text("name", path);
    out.text("source", text);
  }
  for (size_t i = 0; i < std::min(kernel.argument_texts.size(), kernel.parameters.size()); ++i) {
    if (!names_data_file(kernel.argument_texts[i])) continue;
    out.begin_list_entry(name + ".data");
    out.plain("argument", i);
    write_array(out, data_of(kernel.parameters[i].argument));
  }
  if (!kernel.expected) return;
  out.begin_table(name + ".expected");
  write_array(out, *kernel.expected);
}

Experiment read_kernel(const TomlTable& table, experiment::Workshop& workshop,
                       const Experiment& settings, const LaunchChoice& given) {
  Experiment launch = looks_like_path(table.required_text("kernel"))
                          ? read_user_kernel(table, workshop, settings, given)
                          : read_built_in(table, workshop, settings, given);
  std::string source = edited_source(table, launch.kernel->source);
  if (source != launch.kernel->source)
    launch.kernel = with_source(*launch.kernel, std::move(source));
  return launch;
}

}  // namespace warpscope::figure
