#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arch/constants.h"
#include "arch/generation.h"
#include "platform/files.h"

// The `arch` library describes GPU hardware, and runs nothing. A Generation holds the limits and
// rules of one compute capability. A GpuProfile describes one model of GPU: its generation, its
// number of streaming multiprocessors (SMs), its clock and its memory system. The other files apply
// those rules: they check a launch's limits, compute its theoretical occupancy, and find the memory
// transactions and bank conflicts of one WarpAccess. A Finding is a violation of CUDA's rules,
// whichever library detects it.

namespace warpscope {
class TomlTable;
class TomlWriter;
}  // namespace warpscope

namespace warpscope::arch {

/// How well the predictions for a GPU have agreed with measured times.
struct Validation {
  int launches = 0;
  double median_error = 0;  ///< The median relative error, where 0.1 means 10%.
  double usual_factor = 1;  ///< Nine in ten predictions were within this factor.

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

/// The description of one model of GPU, such as the H100 SXM. It is read from a profile file or
/// from an installed GPU, and is all that the emulator and the time model know about the hardware.
struct GpuProfile {
  std::string name;       ///< The short name that --gpu takes.
  std::string full_name;  ///< The full name that users read.
  int year = 0;           ///< The year of release, or 0 if it is unknown.
  Generation generation{};
  int sms = 0;
  double clock_mhz = 0;
  double dram_gb_per_s = 0;
  double l2_kb = 0;
  double link_gb_per_s = 0;  ///< The bandwidth of the link to the host, or 0 if it is unknown.
  double memory_gb = 0;      ///< The size of global memory in GiB, or 0 if it is unknown.
  std::vector<std::string> sources;
  /// The time model's constants that differ from those of the generation, by key.
  std::map<std::string, double> timing;
  std::optional<Validation> validation;
  ReportedProperties reported;

  Constants constants() const;
  /// On GeForce GPUs, NVIDIA halves the throughput of tensor instructions that accumulate in FP32.
  bool is_geforce() const { return full_name.find("GeForce") != std::string::npos; }
  double peak_gflops() const { return 2.0 * sms * generation.fp32_units * clock_mhz / 1e3; }

  bool operator==(const GpuProfile&) const = default;
};

/// Reads a profile in the format of docs/file-formats.md. The file's stem becomes the profile's
/// name.
GpuProfile read_profile(const fs::path& file);
GpuProfile parse_profile(std::string_view text, const fs::path& file);
std::string profile_text(const GpuProfile& gpu);

/// These functions read and write the tables `reported`, `timing` and `validation`, which occur
/// both in profiles and in scene files.
void read_optional_tables(const TomlTable& profile, GpuProfile& gpu);
void write_optional_tables(TomlWriter& out, const std::string& prefix, const GpuProfile& gpu);

}  // namespace warpscope::arch
