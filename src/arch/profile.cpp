#include "arch/profile.h"

#include <fmt/format.h>

#include "base/text.h"
#include "platform/toml_table.h"
#include "platform/toml_writer.h"

namespace warpscope::arch {
namespace {

constexpr int profile_version = 4;

Generation read_generation(const TomlTable& file) {
  const std::string capability = file.required_text("compute_capability");
  std::vector<std::string> known;
  for (const Generation& generation : generations()) {
    if (generation.capability_text() == capability) return generation;
    known.push_back(generation.capability_text());
  }
  file.refuse("compute_capability", tr("must be one of: {}.", join(known, ", ")));
}

}  // namespace

Constants GpuProfile::constants() const {
  Constants all = generation_constants(generation.capability);
  for (const ConstantKey& key : constant_keys()) {
    if (const auto own = timing.find(std::string(key.name)); own != timing.end())
      all.*key.value = own->second;
  }
  return all;
}

void read_optional_tables(const TomlTable& profile, GpuProfile& gpu) {
  if (const auto table = profile.table("reported")) {
    gpu.reported = {
        .name = table->text("name").value_or(""),
        .memory_bytes = table->integer("memory_bytes", 0, int64_t{1} << 42).value_or(0),
        .bus_bits = static_cast<int>(table->integer("bus_bits", 0, 65536).value_or(0)),
        .memory_clock_mhz = table->number("memory_clock_mhz", 0, 1e5).value_or(0),
        .copy_engines = static_cast<int>(table->integer("copy_engines", 0, 64).value_or(0)),
        .has_ecc = table->flag("ecc").value_or(false)};
    table->refuse_others();
  }
  if (const auto timing = profile.table("timing")) {
    for (const ConstantKey& key : constant_keys()) {
      const std::string name(key.name);
      if (const auto value = timing->number(name, key.least, key.most)) gpu.timing[name] = *value;
    }
    timing->refuse_others();
  }
  if (const auto table = profile.table("validation")) {
    table->allow_only("launches median_error usual_factor");
    gpu.validation = {static_cast<int>(table->required_integer("launches", 1, 1'000'000)),
                      table->required_number("median_error", 0, 100),
                      table->required_number("usual_factor", 1, 100)};
  }
}

void write_optional_tables(TomlWriter& out, const std::string& prefix, const GpuProfile& gpu) {
  if (const ReportedProperties& reported = gpu.reported; reported != ReportedProperties()) {
    out.begin_table(prefix + "reported");
    out.text("name", reported.name);
    out.plain("memory_bytes", reported.memory_bytes);
    out.plain("bus_bits", reported.bus_bits);
    out.plain("memory_clock_mhz", reported.memory_clock_mhz);
    out.plain("copy_engines", reported.copy_engines);
    out.plain("ecc", reported.has_ecc);
  }
  if (!gpu.timing.empty()) out.begin_table(prefix + "timing");
  for (const auto& [name, value] : gpu.timing) out.plain(name, value);
  if (!gpu.validation) return;
  out.begin_table(prefix + "validation");
  out.plain("launches", gpu.validation->launches);
  out.plain("median_error", gpu.validation->median_error);
  out.plain("usual_factor", gpu.validation->usual_factor);
}

GpuProfile read_profile(const fs::path& file) {
  return parse_profile(read_text(file, 1 << 20), file);
}

GpuProfile parse_profile(std::string_view text, const fs::path& file) {
  const TomlTable table = TomlTable::parse(text, file, profile_version);
  table.allow_only(
      "version card year compute_capability multiprocessors clock_mhz dram_gb_per_s l2_kb "
      "link_gb_per_s memory_gb sources reported timing validation");
  GpuProfile gpu{.name = file.stem().string(),
                 .full_name = table.required_text("card"),
                 .year = static_cast<int>(table.integer("year", 2006, 2100).value_or(0)),
                 .generation = read_generation(table),
                 .sms = static_cast<int>(table.required_integer("multiprocessors", 1, 1024)),
                 .clock_mhz = table.required_number("clock_mhz", 100, 10000),
                 .dram_gb_per_s = table.required_number("dram_gb_per_s", 1, 100000),
                 .l2_kb = table.required_number("l2_kb", 0, 4194304),
                 .link_gb_per_s = table.number("link_gb_per_s", 0.1, 10000).value_or(0),
                 .memory_gb = table.number("memory_gb", 0.01, 4096).value_or(0),
                 .sources = table.required_texts("sources")};
  read_optional_tables(table, gpu);
  return gpu;
}

std::string profile_text(const GpuProfile& gpu) {
  Generation known = generations().front();
  for (const Generation& generation : generations()) {
    if (generation.capability <= gpu.generation.capability) known = generation;
  }
  TomlWriter out;
  out.plain("version", profile_version);
  out.text("card", gpu.full_name);
  if (gpu.year != 0) out.plain("year", gpu.year);
  out.text("compute_capability", known.capability_text());
  out.plain("multiprocessors", gpu.sms);
  out.plain("clock_mhz", gpu.clock_mhz);
  out.plain("dram_gb_per_s", gpu.dram_gb_per_s);
  out.plain("l2_kb", gpu.l2_kb);
  if (gpu.link_gb_per_s != 0) out.plain("link_gb_per_s", gpu.link_gb_per_s);
  if (gpu.memory_gb != 0) out.plain("memory_gb", gpu.memory_gb);
  out.texts("sources", gpu.sources);
  write_optional_tables(out, "", gpu);
  return out.result();
}

}  // namespace warpscope::arch
