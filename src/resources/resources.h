#pragma once

#include <map>
#include <mutex>

#include "base/executor.h"
#include "kernels/library.h"
#include "kernels/source_compiler.h"
#include "launch/gpu.h"
#include "measure/recorder.h"
#include "measure/recording.h"
#include "program/backend.h"

namespace warpscope {

/// What this installation and this machine have: kernels, cards, recordings, GPUs and the
/// compiler. Each is loaded on first use. Any thread may use it.
class Resources {
 public:
  /// `user_folder` may hold more gpus/ and recordings/. `closing` asks all work to end.
  /// Whole programs are built with nvcc, so only the desktop has this constructor.
  Resources(const fs::path& data_folder, fs::path user_folder, std::unique_ptr<Toolchain> toolchain,
            std::unique_ptr<Gpus> gpus, const std::stop_token& closing = {});
  /// `other_compiler` builds the code that `toolchain` cannot.
  Resources(fs::path data_folder, fs::path user_folder, std::unique_ptr<Toolchain> toolchain,
            std::unique_ptr<Gpus> gpus, std::unique_ptr<Compiler> other_compiler,
            std::unique_ptr<ProgramBackend> programs, const std::stop_token& closing = {});

  const fs::path& data_folder() const { return data_folder_; }
  const std::stop_token& closing() const { return closing_; }
  SourceCompiler& compiler() { return compiler_; }
  const ProgramBackend& programs() const { return *programs_; }
  Gpus& gpus() { return *gpus_; }
  KernelLibrary& kernels() { return kernels_; }
  Executor& executor() { return executor_; }

  /// Oldest first.
  const std::vector<arch::GpuProfile>& profiles();
  /// A profile's name, a .toml file, or a device's name.
  arch::GpuProfile profile(const std::string& name);
  /// For a machine without a GPU: the card of the main recording.
  arch::GpuProfile stand_in_profile();
  /// The one that `recording` was made on; where none is installed, from its peaks.
  arch::GpuProfile profile_of(const Recording& recording);
  /// The machine's GPU, else the stand-in.
  arch::GpuProfile default_profile(int device = 0);

  /// Each has the time model's constants from the first profile of the same card.
  const GpuList& devices();
  /// The GPU that `backend` means, or none for the emulator.
  std::optional<Gpu> choose_device(Backend backend, int index);

  /// Of `device`, made today, and with no measurements yet.
  Recording empty_recording(const Gpu& device) {
    return warpscope::empty_recording(device, devices().driver, compiler_.version());
  }
  const Recordings& recordings();
  /// `opened`, and then those that are installed.
  Recordings recordings_after(Recordings opened);

 private:
  std::vector<fs::path> files_of(const std::string& folder, std::string_view extension) const;

  fs::path data_folder_;
  fs::path user_folder_;
  std::stop_token closing_;
  SourceCompiler compiler_;
  std::unique_ptr<ProgramBackend> programs_;
  std::unique_ptr<Gpus> gpus_;
  KernelLibrary kernels_;

  std::once_flag has_devices_;
  GpuList devices_;
  std::mutex mutex_;
  std::optional<std::vector<arch::GpuProfile>> profiles_;
  std::optional<Recordings> recordings_;
  Executor executor_;
};

}  // namespace warpscope
