#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "kernels/manifest.h"

namespace warpscope {

inline bool is_cublas_name(std::string_view name) {
  return name == "cublas" || name == "cublas-half";
}

/// The built-in kernels. Each manifest is read on first use. Any thread may use the library.
class KernelLibrary {
 public:
  explicit KernelLibrary(fs::path data_folder);

  const std::vector<std::string>& names() const { return names_; }
  std::shared_ptr<const Manifest> find(const std::string& name);
  /// A manifest for matrix multiplication by cuBLAS, with the same problem as the built-in kernels
  /// have. `name` must satisfy is_cublas_name().
  std::shared_ptr<const Manifest> cublas(const std::string& name);
  /// The code of a file in kernels/probes/. `name` has no extension.
  DeviceCode probes(const std::string& name) const;

 private:
  fs::path data_folder_;
  std::vector<std::string> names_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Manifest>> kernels_;
  std::map<std::string, std::shared_ptr<const Manifest>> cublas_;
};

}  // namespace warpscope
