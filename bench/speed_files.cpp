#include "speed_files.h"

#include <sstream>

#include "base/text.h"

namespace warpscope::bench {
namespace {

std::vector<Json> rows_in(const std::string& source) {
  std::vector<Json> rows;
  for (const std::string_view line : split(source, '\n')) {
    if (constexpr std::string_view start = "// launch "; line.starts_with(start)) {
      std::istringstream words(std::string(line.substr(start.size())));
      std::string grid;
      std::string block;
      uint64_t elements = 0;
      int n = 0;
      uint32_t shared = 0;
      words >> grid >> block >> elements >> n >> shared;
      rows.push_back({{"kernel", ""},
                      {"grid", grid},
                      {"block", block},
                      {"elements", elements},
                      {"n", n},
                      {"shared", shared}});
    } else if (line.starts_with("KERNEL(")) {
      for (Json& row : rows) {
        if (row["kernel"].get<std::string>().empty())
          row["kernel"] = split(split(line, '(')[1], ')')[0];
      }
    }
  }
  return rows;
}

}  // namespace

DeviceCode module_in(const fs::path& source) {
  return {.file = fs::absolute(source), .source = read_text(source)};
}

CalibrationRun launch_in(const Json& row) {
  const auto extent = [&](const char* key) {
    return parse_dim3(row.at(key).get<std::string>(), verbatim(key));
  };
  return {row.at("kernel"),   extent("grid"), extent("block"),
          row.at("elements"), row.at("n"),    row.value("shared", 0U)};
}

void time_launches(Resources& resources, const fs::path& source, bool only_once) {
  const Gpu device = *resources.choose_device(Backend::cuda, 0);
  const bool is_again = source.extension() == ".json";
  DeviceCode module =
      module_in(is_again ? source.parent_path() / source.stem().replace_extension(".cu") : source);
  std::vector<Json> rows =
      is_again ? Json::parse(read_text(source)).at("launches").get<std::vector<Json>>()
               : rows_in(module.source.text());
  const auto runner = resources.gpus().open(device, resources.compiler());
  std::vector<std::string> lines;
  for (Json& row : rows) {
    module.defines = row.value("defines", std::vector<std::string>());
    runner->load(launch_in(row).on(module, device.profile), {});
    const double ms = only_once ? runner->run() : runner->measure(0.1, {}).median_ms;
    row["ms"] = *parse_number<double>(fmt::format("{:.4g}", ms));
    lines.push_back(row.dump());
  }
  fmt::print("{{\"device\": {}, \"launches\": [\n{}\n]}}\n", Json(device.profile.full_name).dump(),
             join(lines, ",\n"));
}

}  // namespace warpscope::bench
