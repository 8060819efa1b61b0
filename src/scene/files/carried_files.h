#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "platform/files.h"

/// A scene file carries a copy of a user's kernel and of its local headers.
namespace warpscope {

/// The contents of the files, by their path from the kernel's folder.
using CarriedFiles = std::map<std::string, std::string>;

/// Finds the headers that `source`, as the text of `file`, includes from its own folder and from
/// `include_folders`, directly or indirectly, and whatever an #if says. Returns each header's path
/// by the name that it is carried under. A header that `may_read` refuses is left out, and so are
/// the headers that only it includes.
std::map<std::string, fs::path> headers_of(const fs::path& file, const std::string& source,
                                           const std::vector<std::string>& include_folders,
                                           const std::function<bool(const fs::path&)>& may_read);

/// The names that `files` include by an absolute path or from a folder above, and that are not
/// among `files`.
std::set<std::string> includes_leading_outside(const CarriedFiles& files);

/// Writes `files` into the cache, and returns the folder that their paths start from.
fs::path unpack(const CarriedFiles& files);

}  // namespace warpscope
