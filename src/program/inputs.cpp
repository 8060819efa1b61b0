#include "program/inputs.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "platform/cache.h"
#include "watch/protocol.h"

namespace warpscope {

Input Input::at(const fs::path& path, Kind kind) try {
  if (kind == Kind::text) return {path, kind, digest_of(read_file(path, largest_source))};
  std::array<char, watch::longest_stamp> stamp{};
  struct stat status{};
  watch::write_stamp(stamp.data(), stat(path.c_str(), &status) == 0 ? &status : nullptr);
  const std::string whole = stamp.data();
  // Only size and time count, because package managers link their files into each environment,
  // which changes the rest of the stamp.
  return {path, kind, kind == Kind::installed ? whole.substr(0, whole.find(';')) : whole};
} catch (const Error&) {
  return {path, kind, watch::missing_stamp};
}

void BuiltFrom::add(const BuiltFrom& more) {
  sources.insert(more.sources.begin(), more.sources.end());
  add(more.inputs);
}

void BuiltFrom::add(const std::vector<Input>& more) {
  std::ranges::copy_if(more, std::back_inserter(inputs),
                       [](const Input& input) { return input.kind != Input::Kind::installed; });
}

}  // namespace warpscope
