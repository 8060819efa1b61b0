#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/speed.h"
#include "measure/transfer.h"
#include "model/schedule.h"

namespace warpscope {

/// Identifies what was measured, apart from the block. A recorded figure applies to a launch only
/// if all four members match.
struct Subject {
  std::string kernel;
  std::string
      source_hash;  ///< The hash of the source's tokens, so comments and layout do not count.
  std::vector<std::string> defines;  ///< The macros other than BLOCK_X and BLOCK_Y.
  Size size;

  auto operator<=>(const Subject&) const = default;
};

/// Returns the subject under which new measurements of `launch` are stored.
Subject subject_of(const Launch& launch);
/// Returns the subjects under which `launch` may have been stored. The second has the hash of the
/// exact text, which is all that a recording of version 1 tells about a user's own kernel.
std::array<Subject, 2> subjects_matching(const Launch& launch);

/// A recording holds the measurements of one GPU, so that a machine without a GPU can show real
/// figures. docs/file-formats.md describes its file.
struct Recording {
  std::string device;
  int capability = 0;
  int sms = 0;
  double peak_gflops = 0;
  double peak_gb_per_s = 0;
  std::string driver;
  std::string compiler;
  std::string date;
  std::map<Subject, std::map<Dim3, Timing>> timings;
  std::map<Subject, std::map<Dim3, BlockLog>> schedules;
  std::map<Subject, std::map<Dim3, TransferTimes>> transfers;

  std::map<Subject, double> largest_errors;
  std::optional<RooflinePeaks> roofs;

  void add(const Speed& speed);
  /// Adds the measurements of `newer`, a recording of the same GPU. They replace older ones.
  void merge(const Recording& newer);
  size_t launch_count() const;
  /// Returns the recorded time of this launch, if the kernel's code is unchanged.
  std::optional<Speed> speed_of(const std::shared_ptr<const Launch>& launch) const;
  /// Returns the time of the same launch of a kernel that had this name but different code.
  std::optional<Speed> outdated_speed_of(const std::shared_ptr<const Launch>& launch) const;
  bool operator==(const Recording&) const = default;
};

using Recordings = std::vector<std::shared_ptr<const Recording>>;

/// Two GPUs with one name can differ, and one GPU has several names, so this compares the compute
/// capability, the peak throughput and the peak bandwidth.
bool is_of_gpu(const Recording& recording, const arch::GpuProfile& gpu);
bool is_same_gpu(const arch::GpuProfile& one, const arch::GpuProfile& other);
Recordings recordings_of(const arch::GpuProfile& gpu, Recordings all);

/// Parses a recording. Error messages call it `name`.
Recording parse_recording(std::string_view text, const Message& name);
/// Returns the content of the recording's file, on one line.
std::string recording_line(const Recording& recording);
Recording read_recording(const fs::path& file);
void write_recording(const fs::path& file, const Recording& recording);

/// Returns the time of this launch from the first recording that has it.
std::optional<Speed> recorded_speed(const Recordings& recordings,
                                    const std::shared_ptr<const Launch>& launch);

bool is_recorded_for_other_source(const Recordings& recordings,
                                  const std::shared_ptr<const Launch>& launch);
/// Returns when and where the blocks ran, from a recording of the launch's own GPU.
std::optional<Schedule> recorded_schedule(const Recordings& recordings,
                                          const std::shared_ptr<const Launch>& launch);

/// Returns the times of the launch and its copies, from the first recording that has them.
std::optional<Transfer> recorded_transfer(const Recordings& recordings,
                                          const std::shared_ptr<const Launch>& launch);

}  // namespace warpscope
