#pragma once

#include "program/desktop/code_images.h"
#include "program/program_run.h"

namespace warpscope {

/// What each object of a program carries for the runtime: its device code, and the texts that it
/// was compiled from. With this, a program is run and checked as it was built, whatever has become
/// of its files since.
struct UnitDescription {
  /// The device code for one virtual architecture. The texts are compressed.
  struct Version {
    std::string architecture;  ///< The name that nvcc got, such as "compute_86".
    std::string ptx;
    std::string preprocessed;
  };

  CompiledUnit unit;  ///< It has no code, because the choice of code depends on the GPU.
  BuiltFrom built_from;
  std::vector<CodeImage> images;            ///< Empty for a file without device code.
  std::map<std::string, Version> versions;  ///< By the text of an image's source architecture.
  /// The registers that ptxas has counted, by the text of an image's target and by kernel.
  std::map<std::string, std::map<std::string, int>> registers;

  CompiledUnit unit_with(const CodeImage& image) const;
};

/// These convert a description to the bytes in the object, and back.
std::string bytes_of(const UnitDescription& description);
UnitDescription description_at(const char* bytes);

/// Assembly code that hands the description in `file` to the runtime as the program starts.
std::string code_that_describes(const fs::path& file);

std::string compressed_text(std::string_view text);
std::string expanded_text(std::string_view bytes);

}  // namespace warpscope
