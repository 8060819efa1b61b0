#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "ptx/tokens.h"

namespace warpscope::ptx {

/// Follows `.loc` directives, and answers with lines of the user's file.
class LineTable {
 public:
  /// Looks through `ptx` for the number of the file called `main_file`.
  LineTable(std::string_view ptx, std::string_view main_file);

  /// See parse_with_users_lines.
  void follow_users_files(const std::function<bool(const std::string&)>& is_users_file);
  /// Reads what follows ".loc".
  void read_location(Tokens& tokens);
  void start_function(bool is_kernel);
  /// The file that the current function is written in.
  std::string file();
  /// Code that is inlined from a header counts as the line that called it. Returns 0 if there is no
  /// such line.
  int line() const { return line_; }

 private:
  using Place = std::array<uint64_t, 3>;  // A file, a line and a column.

  uint64_t main_file_ = 0;
  std::map<Place, int> line_of_place_;
  int line_ = 0;
  std::map<uint64_t, std::string_view> files_;
  uint64_t function_file_ = 0;
  std::optional<std::set<uint64_t>> users_files_;
  bool follows_kernels_;
  bool is_in_kernel_ = false;
};

}  // namespace warpscope::ptx
