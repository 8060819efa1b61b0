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

/// What was run, apart from the block. A figure applies only where all of it is the same.
struct Subject {
  std::string kernel;
  std::string source_hash;
  std::vector<std::string> defines;  ///< besides the block's
  Size size;

  auto operator<=>(const Subject&) const = default;
};

Subject subject_of(const Launch& launch);

/// Measurements of one GPU, for machines that have none. See docs/file-formats.md.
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
  std::optional<Roofs> roofs;

  void add(const Speed& speed);
  /// Takes over all of `newer`, which is of the same GPU.
  void merge(const Recording& newer);
  size_t launch_count() const;
  /// Exactly this launch of exactly this source.
  std::optional<Speed> speed_of(const std::shared_ptr<const Launch>& launch) const;
  /// The same launch of a kernel with this name, whose source was different.
  std::optional<Speed> outdated_speed_of(const std::shared_ptr<const Launch>& launch) const;
  bool operator==(const Recording&) const = default;
};

using Recordings = std::vector<std::shared_ptr<const Recording>>;

/// Two cards with one name can differ, and one card has several names, so the peaks decide.
bool is_of_card(const Recording& recording, const arch::GpuProfile& card);
bool is_same_card(const arch::GpuProfile& one, const arch::GpuProfile& other);
Recordings recordings_of(const arch::GpuProfile& card, Recordings all);

/// `name` is for messages.
Recording parse_recording(std::string_view text, const Message& name);
/// The file's content, on one line.
std::string recording_line(const Recording& recording);
Recording read_recording(const fs::path& file);
void write_recording(const fs::path& file, const Recording& recording);

/// Exactly this launch of exactly this source, from the first recording that has it.
std::optional<Speed> recorded_speed(const Recordings& recordings,
                                    const std::shared_ptr<const Launch>& launch);

bool is_recorded_for_other_source(const Recordings& recordings,
                                  const std::shared_ptr<const Launch>& launch);
/// As recorded_speed, for the order of the blocks, from a recording of the launch's own card.
std::optional<Schedule> recorded_schedule(const Recordings& recordings,
                                          const std::shared_ptr<const Launch>& launch);

/// Copies hardly depend on the block, so another block's will do. The result's launch says which.
std::optional<Transfer> recorded_transfer(const Recordings& recordings,
                                          const std::shared_ptr<const Launch>& launch);

}  // namespace warpscope
