#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <variant>
#include <vector>

#include "launch/shared_text.h"

namespace warpscope {

/// The only local headers that a source text may include. Without a set, it may include any.
using AllowedHeaders = std::optional<std::set<std::filesystem::path>>;

/// CUDA C++, which NVRTC compiles to PTX when a build is needed.
struct CudaSource {
  std::vector<std::string> include_folders;
  AllowedHeaders allowed_headers;
  uint64_t headers_hash = 0;  ///< Changes when one of the local headers does.

  bool operator==(const CudaSource&) const = default;
};

/// PTX that exists already. Only `optimised` is required, and it stands in for the other builds.
/// If DeviceCode::file is a .ptx file, the source is the PTX itself.
struct PtxCode {
  SharedText optimised;
  SharedText debug;
  SharedText type_probe;                       ///< See DeviceCode::is_type_probe.
  std::map<int, std::string> unset_variables;  ///< See Compiled::unset_variables.

  bool operator==(const PtxCode&) const = default;
};

/// How nvcc has compiled one .cu file of a whole program.
struct CompiledUnit {
  std::string file;  ///< The name that nvcc was given.
  std::string folder;
  std::vector<std::string> options;
  std::string ptx;
  std::string preprocessed;  ///< The text that the PTX was made from, compressed.
  std::string real_path;     ///< The real path of `file`, on which anonymous namespaces depend.
  CachedHash ptx_hash;
  CachedHash preprocessed_hash;

  uint64_t hash() const;
};

/// PTX from nvcc, with what nvcc needs in order to make a debug build or compile an edited source.
struct NvccUnit {
  std::shared_ptr<const CompiledUnit> unit;
  SharedText compiled_source;  ///< DeviceCode::source as it was when the unit was compiled.

  bool operator==(const NvccUnit& other) const;
};

/// cuBLAS's matrix multiplication. It has no PTX, and so it runs only on a GPU.
struct CublasGemm {
  bool operator==(const CublasGemm&) const = default;
};

/// The code of a launch: PTX, or the data from which a Compiler derives PTX. Deriving it can take
/// seconds, so that is left to the background work that needs a build. Only a Compiler looks at the
/// `form`.
struct DeviceCode {
  std::filesystem::path file;        ///< Names the source, and says where its headers are.
  SharedText source;                 ///< The text that all line numbers refer to.
  std::vector<std::string> defines;  ///< Each is NAME=VALUE.
  std::variant<CudaSource, PtxCode, NvccUnit, CublasGemm> form;
  /// Trusted code has no host code, compiles in a moment, and cannot fault or hang. It may
  /// therefore share a process with the window.
  bool is_trusted = false;
  /// The source has been given a pointer to each `__shared__` variable, so that the debug build
  /// states the types of those variables. See SharedTypes.
  bool is_type_probe = false;

  bool has_ptx() const { return !std::holds_alternative<CublasGemm>(form); }
  /// Whether a change to `source` changes the builds.
  bool is_editable() const { return has_ptx() && !std::holds_alternative<PtxCode>(form); }
  bool operator==(const DeviceCode&) const = default;
};

}  // namespace warpscope
