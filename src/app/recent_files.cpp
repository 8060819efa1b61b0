#include "app/recent_files.h"

#include "platform/toml_table.h"
#include "platform/toml_writer.h"

namespace warpscope {
namespace {

constexpr std::string_view list_name = "recent.toml";
constexpr int list_version = 1;
constexpr size_t most_files = 8;

std::vector<std::string> read_list(const fs::path& folder) {
  if (folder.empty() || !fs::exists(folder / list_name)) return {};
  return TomlTable::open(folder / list_name, list_version).texts("files");
}

}  // namespace

std::vector<fs::path> recent_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const std::string& name : read_list(folder)) {
    if (fs::is_regular_file(name, ignored)) files.emplace_back(name);
  }
  return files;
}

void note_recent_file(const fs::path& folder, const fs::path& file) try {
  if (folder.empty()) return;
  const std::string name = fs::absolute(file).lexically_normal();
  std::vector<std::string> names = read_list(folder);
  std::erase(names, name);
  names.insert(names.begin(), name);
  names.resize(std::min(names.size(), most_files));
  TomlWriter out;
  out.plain("version", list_version);
  out.texts("files", names);
  fs::create_directories(folder);
  replace_file(folder / list_name, {out.result()});
} catch (const std::runtime_error&) {
  return;  // Opening or saving the file matters more than the list.
}

}  // namespace warpscope
