#pragma once

#include <string>
#include <vector>

namespace warpscope {

/// A whole program to build and run.
struct ProgramCommand {
  std::vector<std::string> files;    ///< Sources and objects, or one program that is built already.
  std::vector<std::string> options;  ///< The options for nvcc.
  std::vector<std::string> arguments;
  std::string folder;

  bool operator==(const ProgramCommand&) const = default;
};

}  // namespace warpscope
