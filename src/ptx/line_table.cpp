#include "ptx/line_table.h"

#include <fmt/format.h>

#include "base/text.h"

namespace warpscope::ptx {
namespace {

/// A byte outside ASCII stands as a backslash and three octal digits.
std::string unescaped(std::string_view quoted) {
  std::string name;
  while (!quoted.empty()) {
    const auto byte = quoted.size() >= 4 && quoted[0] == '\\'
                          ? parse_number<uint8_t>(quoted.substr(1, 3), 8)
                          : std::nullopt;
    name += byte ? static_cast<char>(*byte) : quoted[0];
    quoted.remove_prefix(byte ? 4 : 1);
  }
  return name;
}

}  // namespace

LineTable::LineTable(std::string_view ptx, std::string_view main_file)
    : follows_kernels_(main_file.empty()) {
  const std::string in_folder = fmt::format("/{}", main_file);
  for (size_t at = ptx.find(".file"); at != std::string_view::npos;
       at = ptx.find(".file", at + 1)) {
    // In a program's own PTX, lines are not indented.
    if (at == 0 || (ptx[at - 1] != '\t' && ptx[at - 1] != '\n')) continue;
    Tokens tokens(ptx.substr(at));
    if (!tokens.accept(".file") || !tokens.next_is_number()) continue;
    const uint64_t number = tokens.take_integer();
    const std::string_view path = tokens.take();
    if (path.size() < 2) continue;
    const std::string name = unescaped(files_[number] = path.substr(1, path.size() - 2));
    if (name.ends_with(in_folder) || name == main_file) main_file_ = number;
  }
}

void LineTable::follow_users_files(const std::function<bool(const std::string&)>& is_users_file) {
  users_files_.emplace();
  for (const auto& [number, name] : files_) {
    if (is_users_file(unescaped(name))) users_files_->insert(number);
  }
}

void LineTable::start_function(bool is_kernel) {
  line_ = 0;
  function_file_ = 0;
  is_in_kernel_ = is_kernel;
  if (follows_kernels_) main_file_ = 0;
}

std::string LineTable::file() { return unescaped(files_[function_file_]); }

void LineTable::read_location(Tokens& tokens) {
  const auto read_place = [&] {
    return Place{tokens.take_integer(), tokens.take_integer(), tokens.take_integer()};
  };
  const Place place = read_place();
  if (function_file_ == 0 && (!users_files_ || users_files_->contains(place[0])))
    function_file_ = place[0];
  if (users_files_ || (follows_kernels_ && is_in_kernel_)) main_file_ = function_file_;
  int caller = 0;
  while (tokens.accept(",")) {
    if (tokens.accept("inlined_at")) {
      const Place call = read_place();
      caller = call[0] == main_file_ ? static_cast<int>(call[1]) : line_of_place_[call];
    } else {
      tokens.expect("function_name");
      tokens.take();
      if (tokens.accept("+")) tokens.take_integer();
    }
  }
  const int line = place[0] == main_file_ ? static_cast<int>(place[1]) : caller;
  line_of_place_[place] = line;
  // Line 0 marks code that the compiler made up. Such code keeps the line of its neighbours.
  if (line > 0 || (users_files_ && place[0] != main_file_)) line_ = line;
}

}  // namespace warpscope::ptx
