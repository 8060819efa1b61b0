#include "export/page/private_paths.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "export/page/format.h"
#include "platform/system.h"

namespace warpscope::page {
namespace {

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

/// Finds where `text` names `folder`. Only whole paths count: neither "a/tmp" nor "/tmp2" is in
/// /tmp.
std::vector<size_t> places_of(std::string_view text, const std::string& folder) {
  std::vector<size_t> places;
  for (size_t at = text.find(folder); at != std::string::npos;
       at = text.find(folder, at + folder.size())) {
    const size_t end = at + folder.size();
    const bool follows_option = at >= 2 && text[at - 2] == '-';
    if ((at == 0 || follows_option || !is_in_name(text[at - 1])) &&
        (end == text.size() || !is_in_name(text[end])))
      places.push_back(at);
  }
  return places;
}

/// The numbers after each .b8, as text and as the bytes that they stand for.
struct Spelled {
  std::vector<std::string_view> numbers;
  std::string bytes;
};

Spelled spelled_in(std::string_view ptx) {
  Spelled spelled;
  for (std::string_view line : split(ptx, '\n')) {
    const size_t type = line.find(".b8 ");
    if (type == std::string::npos) continue;
    const size_t brace = line.find('{');
    line = brace == std::string::npos ? line.substr(type + 4)
                                      : line.substr(brace + 1, line.find('}') - brace - 1);
    for (const std::string_view number : split(line, ',')) {
      spelled.numbers.push_back(trim(number));
      spelled.bytes += static_cast<char>(parse_number<uint8_t>(trim(number)).value_or(0));
    }
  }
  return spelled;
}

}  // namespace

PrivatePaths::PrivatePaths() {
  for (const fs::path& folder :
       {fs::current_path(), cache_folder(), fs::path(environment_variable("HOME").value_or("/"))})
    add_folder(folder);
}

void PrivatePaths::add_folder(const fs::path& folder) {
  if (folder.empty()) return;
  for (std::string name :
       {fs::absolute(folder).string(), fs::absolute(folder).lexically_normal().string(),
        whole_path(folder).string()}) {
    if (name.ends_with('/')) name.pop_back();
    if (!name.empty() && name != files_folder) folders_.insert(name);
  }
}

std::string PrivatePaths::hidden(std::string text) const {
  for (const std::string& folder : folders_) {
    const std::vector<size_t> places = places_of(text, folder);
    for (size_t i = places.size(); i-- > 0;) text.replace(places[i], folder.size(), files_folder);
  }
  return text;
}

Message PrivatePaths::hidden(const Message& message) const {
  std::vector<Message::Argument> arguments(message.arguments().begin(), message.arguments().end());
  for (Message::Argument& argument : arguments) {
    if (const auto* const inner = std::get_if<Message>(&argument)) argument = hidden(*inner);
  }
  return {message.kind(), hidden(std::string(message.text())), std::move(arguments),
          message.count()};
}

std::string PrivatePaths::hidden_in_ptx(const std::string& ptx) const {
  PrivatePaths all = *this;
  for (const std::string_view line : split(ptx, '\n')) {
    if (const auto parts = split(line, '"');
        trim(line).starts_with(".file") && parts.size() > 2 && parts[1].starts_with('/'))
      all.add_folder(fs::path(parts[1]).parent_path());
  }
  // Debug information refers to these bytes by their offsets, so their number must stay the same.
  const Spelled spelled = spelled_in(ptx);
  std::set<size_t> covered;
  for (const std::string& folder : all.folders_) {
    for (size_t at = spelled.bytes.find(folder); at != std::string::npos;
         at = spelled.bytes.find(folder, at + 1)) {
      for (size_t i = 0; i < folder.size(); ++i) covered.insert(at + i);
    }
  }
  std::string result;
  size_t done = 0;
  for (const size_t index : covered) {
    const std::string_view number = spelled.numbers[index];
    const size_t start = number.data() - ptx.data();
    result.append(ptx, done, start - done).append(std::to_string(int{'_'}));
    done = start + number.size();
  }
  return all.hidden(result.append(ptx, done));
}

}  // namespace warpscope::page
