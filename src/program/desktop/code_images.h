#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "program/desktop/nvcc_line.h"

/// nvcc's -arch, -code and -gencode, and the rules by which CUDA chooses among what they make.
namespace warpscope {

/// What follows "sm_" or "compute_", such as 86 or 90a.
struct Architecture {
  int capability = 0;
  std::string suffix;  ///< "a" means this capability alone, and "f" its family.

  std::string text() const { return std::to_string(capability) + suffix; }
  auto operator<=>(const Architecture&) const = default;
};

/// One version of a file's device code. A program may have several, and each GPU loads the one that
/// fits it best.
struct CodeImage {
  Architecture source;  ///< The virtual architecture, which decides __CUDA_ARCH__.
  Architecture target;  ///< The GPUs that the image is for.
  bool is_ptx = false;  ///< The driver compiles such an image as the program starts.
  /// Whether the image is used on any GPU that no other image fits. That is so if no architecture
  /// was named, or if the named one is too old for nvcc.
  bool is_last_resort = false;

  bool fits(int capability) const;
};

/// The images that a command line asks for. `known` are the compute capabilities that nvcc has, and
/// `capability` is the chosen GPU's.
std::vector<CodeImage> images_for(const NvccLine& line, const std::set<int>& known, int capability);

/// The image that a GPU of this compute capability loads; nothing if none fits.
std::optional<CodeImage> choose_image(const std::vector<CodeImage>& images, int capability);

/// The newest of `known` up to `capability`, or else the oldest.
int nearest_known(const std::set<int>& known, int capability);

}  // namespace warpscope
