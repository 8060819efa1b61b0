#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arch/constants.h"
#include "arch/generation.h"
#include "platform/files.h"

namespace warpscope {
class TomlTable;
class TomlWriter;
}  // namespace warpscope

namespace warpscope::arch {

/// How well predictions for a card have agreed with measurements.
struct Validation {
  int launches = 0;
  double median_error = 0;  ///< a share
  double usual_factor = 1;  ///< nine in ten were within it

  bool operator==(const Validation&) const = default;
};

/// What cudaGetDeviceProperties reports of a GPU besides the figures that the models use. An empty
/// name or a 0 means that the profile does not give the value.
struct ReportedProperties {
  std::string name;
  int64_t memory_bytes = 0;
  int bus_bits = 0;
  double memory_clock_mhz = 0;
  int copy_engines = 0;
  bool has_ecc = false;

  bool operator==(const ReportedProperties&) const = default;
};

/// One card.
struct GpuProfile {
  std::string name;  ///< for --gpu
  std::string card;  ///< for people
  int year = 0;      ///< 0 where unknown
  Generation generation{};
  int sms = 0;
  double clock_mhz = 0;
  double dram_gb_per_s = 0;
  double l2_kb = 0;
  double link_gb_per_s = 0;  ///< 0 where unknown
  double memory_gb = 0;      ///< in GiB; 0 where unknown
  std::vector<std::string> sources;
  std::map<std::string, double> timing;  ///< the constants that are not its generation's
  std::optional<Validation> validation;
  ReportedProperties reported;

  Constants constants() const;
  /// NVIDIA halves the rate of tensor instructions with float sums on the cards of this brand.
  bool is_geforce() const { return card.find("GeForce") != std::string::npos; }
  double peak_gflops() const { return 2.0 * sms * generation.fp32_lanes * clock_mhz / 1e3; }

  bool operator==(const GpuProfile&) const = default;
};

/// The format is in docs/file-formats.md. The profile takes its name from the file's.
GpuProfile read_profile(const fs::path& file);
GpuProfile parse_profile(std::string_view text, const fs::path& file);
std::string profile_text(const GpuProfile& gpu);

/// The tables `reported`, `timing` and `validation`, which a scene's GPU has too.
void read_optional_tables(const TomlTable& card, GpuProfile& gpu);
void write_optional_tables(TomlWriter& out, const std::string& prefix, const GpuProfile& gpu);

}  // namespace warpscope::arch
