#pragma once

#include "kernels/arguments.h"

/// A user's .ptx file in the place of a .cu file.
namespace warpscope {

/// The CUDA source whose lines the PTX refers to. PTX can name any path, so only a .cu or .cuh file
/// in the PTX file's own folder is read. Nothing if there is none, or if it is too short to be the
/// file that was compiled.
std::optional<KernelText> cuda_source_of(const KernelText& ptx);

/// Tells the user of -D options, which cannot change PTX, of a missing CUDA source, and of -G.
std::vector<Message> notes_on_ptx(const FileSource& kernel, const LaunchConfig& settings);

/// The kernels of the PTX, with its CUDA source as its one header.
SourceSummary summarise_ptx(const KernelText& ptx);

}  // namespace warpscope
