#pragma once

#include "resources/resources.h"

namespace warpscope {

/// A heading in the lists of kernels, and the names of the kernels under it.
struct KernelTopic {
  Message title;
  std::vector<std::string> kernels;
};

/// All built-in kernels, grouped as in assets/topics.toml. Kernels that the file lacks come last.
std::vector<KernelTopic> read_kernel_topics(Resources& resources);

}  // namespace warpscope
