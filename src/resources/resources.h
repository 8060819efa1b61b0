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

/// The resources are what one run of warpscope shares among all of its scenes: the built-in
/// kernels, the GPU profiles and recordings that are installed, the machine's GPUs, the compiler,
/// and the threads for background work. Each is loaded on first use. Any thread may use them.
class Resources {
 public:
  /// `user_folder` may hold more profiles in gpus/ and more recordings in recordings/. `closing`
  /// asks all work to end.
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

  /// All GPU profiles, the oldest GPU first.
  const std::vector<arch::GpuProfile>& profiles();
  /// `name` is a profile's name, a .toml file, or a device's name.
  arch::GpuProfile profile(const std::string& name);
  /// The profile for a machine without a GPU, which is that of the main recording.
  arch::GpuProfile stand_in_profile();
  /// The profile of the GPU that `recording` was made on. If none is installed, one is estimated
  /// from the recording's peak figures.
  arch::GpuProfile profile_of(const Recording& recording);
  /// The profile of the machine's GPU, or else the stand-in profile.
  arch::GpuProfile default_profile(int device = 0);

  /// The machine's GPUs. Each has the time model's constants from the first profile of the same
  /// model.
  const GpuList& devices();
  /// The GPU that `backend` and `index` choose, or nothing for the emulator.
  std::optional<Gpu> choose_device(Backend backend, int index);
  /// The same for one launch. A launch that is bound to its addresses runs only in the emulator.
  std::optional<Gpu> device_for(const Launch& launch, Backend backend, int index) {
    const auto device = choose_device(backend, index);
    return launch.is_relocatable() ? device : std::nullopt;
  }

  /// A recording of `device` with today's date and no measurements yet.
  Recording empty_recording(const Gpu& device) {
    return warpscope::empty_recording(device, devices().driver, compiler_.version());
  }
  const Recordings& recordings();
  /// The recordings `opened`, followed by those that are installed.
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
