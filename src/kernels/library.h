#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "kernels/kernel_spec.h"

namespace warpscope {

inline bool is_cublas_name(std::string_view name) {
  return name == "cublas" || name == "cublas-half";
}

/// The built-in kernels, each read on first use. Any thread may use it.
class KernelLibrary {
 public:
  explicit KernelLibrary(fs::path data_folder);

  const std::vector<std::string>& names() const { return names_; }
  std::shared_ptr<const KernelSpec> find(const std::string& name);
  /// The same product as the built-in kernels', by NVIDIA's library.
  /// `name` is one for which is_cublas_name holds.
  std::shared_ptr<const KernelSpec> cublas(const std::string& name);
  /// A file of kernels/probes/, without its extension.
  DeviceCode probes(const std::string& name) const;

 private:
  fs::path data_folder_;
  std::vector<std::string> names_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const KernelSpec>> kernels_;
  std::map<std::string, std::shared_ptr<const KernelSpec>> cublas_;
};

}  // namespace warpscope
