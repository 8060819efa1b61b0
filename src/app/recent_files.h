#pragma once

#include "platform/files.h"

/// The files that the user has recently opened or saved. The list is kept in `folder`, or nowhere
/// if that path is empty.
namespace warpscope {

/// Returns the newest file first, and leaves out files that have been deleted.
std::vector<fs::path> recent_files(const fs::path& folder);
/// Never fails: a list that cannot be read or written stays as it is.
void note_recent_file(const fs::path& folder, const fs::path& file);

}  // namespace warpscope
