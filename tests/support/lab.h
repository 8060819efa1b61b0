#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "analysis/emulation.h"
#include "base/error.h"
#include "launch/limits.h"
#include "measure/gpu_run.h"
#include "resources/resources.h"
#include "scene/moves.h"
#include "support/messages.h"
#include "views/page.h"

namespace warpscope::test {

/// A file in tests/data.
fs::path data_file(const std::string& name);

/// The message of the Error that `action` throws; the test fails if there is none.
std::string error_of(const std::function<void()>& action);
Finding finding_of(const std::function<void()>& action);

inline void allow_any_view(std::string_view /*name*/) {}

/// A folder that is gone after the test. Its name has a blank and an umlaut.
class Scratch {
 public:
  Scratch();
  /// Takes the folder that belongs to `name`, unless another process is using it.
  explicit Scratch(std::string_view name);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const fs::path& path() const { return path_; }
  fs::path operator/(const std::string& name) const { return path_ / name; }
  fs::path write(const std::string& name, std::string_view content) const;

 private:
  fs::path path_;
};

/// The running test's name, and a digest of the code that builds whole programs. A program's folder
/// is part of its key in the cache. So a test whose folder is named after this text reuses the
/// builds of its earlier runs, but never those that an older builder made.
std::string identity_of_this_test();

/// A fixture that compiles and runs kernels.
class Lab : public ::testing::Test {
 public:
  /// Launches are for an H100. A session measures only those for the machine's own card.
  LaunchConfig built_in(const std::string& name, const std::string& size = "",
                        const std::string& block = "");
  LaunchConfig from_file(const fs::path& file, const std::string& entry, Dim3 grid, Dim3 block,
                         const std::vector<std::string>& arguments);
  LaunchConfig from_source(const std::string& source, Dim3 grid, Dim3 block,
                           const std::vector<std::string>& arguments);

  Outcome emulate(const LaunchConfig& config);
  /// Runs one particular build, and gives the arrays.
  Arrays emulate(const LaunchConfig& config, Output output, sim::Vectors vectors);
  Outcome on_gpu(const LaunchConfig& config);

  Scratch scratch;
  Resources resources;

 protected:
  Lab();
};

/// Its tests skip, with the reason, where there is no GPU.
class GpuLab : public Lab {
 protected:
  void SetUp() override;
  const Gpu& device() { return resources.devices().usable.front(); }
};

#define EXPECT_HAS(text, part) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, std::string(part), std::string(text))

std::vector<double> values_of(const Array& array);
std::string_view bytes_of(const Array& array);

}  // namespace warpscope::test
