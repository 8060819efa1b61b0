#include "program/desktop/submission.h"

#include <algorithm>

#include "base/text.h"
#include "platform/system.h"
#include "program/desktop/nvcc_line.h"
#include "program/desktop/tools.h"
#include "program/program_run.h"

namespace warpscope {
namespace {

fs::path normal_path(const fs::path& folder, const fs::path& name) {
  const fs::path path = (folder / name).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

/// The home folder and the temporary folder hold all sorts of things, as do those above them.
bool is_common_folder(const fs::path& folder) {
  return std::ranges::any_of(
      std::array<fs::path, 3>{environment_variable("HOME").value_or("/"), "/tmp", "/var/tmp"},
      [&](const fs::path& common) {
        return is_at_or_below(whole_path(common), whole_path(folder));
      });
}

/// The one folder that has some of the files, and that lies within the folders of all the others.
/// With `main.cu student1/hw.cu`, that is the student's and not the marker's.
fs::path own_folder_of(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    fs::path folder = file.parent_path();
    const auto is_around = [&](const fs::path& other) {
      return is_at_or_below(folder, other.parent_path());
    };
    if (std::ranges::all_of(files, is_around) && !is_common_folder(folder)) return folder;
  }
  return {};
}

bool is_header_name(const fs::path& file) {
  return std::ranges::count(split(".h .hh .hpp .hxx .cuh .inc .inl", ' '),
                            lower_case(file.extension().string())) > 0;
}

bool is_library_name(const fs::path& file) {
  return file.extension() == ".a" || file.filename().string().find(".so") != std::string::npos;
}

class SubmissionFinder {
 public:
  explicit SubmissionFinder(const ProgramCommand& command) : command_(command) {
    found_.working_folder = command.folder;
    for (const std::string& name : command.files)
      files_.push_back(normal_path(command.folder, name));
    found_.own_folder = own_folder_of(files_);
  }

  void add_with(const std::string& name) {
    const fs::path path = normal_path(command_.folder, name);
    if (name.empty() || !fs::exists(path))
      fail("--with names {}, which does not exist. Check its name.", name);
    // A program can write to its working folder only if that is a copy.
    if (path == found_.working_folder && !is_common_folder(path) &&
        (found_.own_folder.empty() || is_at_or_below(found_.own_folder, path)))
      found_.own_folder = path;
    add(path);
  }

  /// A folder of -I or -L that holds the submission holds the others too, so only the headers or
  /// libraries directly in it are shown.
  void add_search_folder(const std::string& name, bool (*is_searched_for)(const fs::path&)) {
    const fs::path folder = normal_path(command_.folder, name);
    if (!fs::is_directory(folder) || is_in_own_folder(folder)) return;
    const auto is_inside = [&](const fs::path& file) { return lies_in(file, folder); };
    if (std::ranges::none_of(files_, is_inside) && !is_common_folder(folder)) return add(folder);
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      if (entry.is_regular_file(ignored) && is_searched_for(entry.path())) add(entry.path());
    }
  }

  Submission finish() {
    for (const fs::path& file : files_) {
      if (fs::is_symlink(file) && !is_shown(whole_path(file)))
        fail(
            "{0} is a link to {1}, which lies outside the submission. If the program may read that "
            "file, add --with {1}.",
            short_name(file, command_.folder), short_name(whole_path(file), command_.folder));
      add(file);
    }
    // The sandbox cannot put one path on top of a link in another.
    const std::set<fs::path> all = found_.named;
    std::erase_if(found_.named, [&](const fs::path& path) {
      return is_in_own_folder(path) || std::ranges::any_of(all, [&](const fs::path& other) {
               return other != path && is_at_or_below(path, other);
             });
    });
    return found_;
  }

 private:
  /// Such a path is part of the copy. If the student has made it a link, it is not followed.
  bool is_in_own_folder(const fs::path& path) const {
    return !found_.own_folder.empty() && is_at_or_below(path, found_.own_folder);
  }

  void add(const fs::path& path) {
    if (!is_in_own_folder(path)) found_.named.insert(path);
  }

  bool is_shown(const fs::path& real) const {
    const auto holds = [&](const fs::path& path) {
      return !path.empty() && is_at_or_below(real, whole_path(path));
    };
    return holds(found_.own_folder) || std::ranges::any_of(found_.named, holds);
  }

  const ProgramCommand& command_;
  std::vector<fs::path> files_;
  Submission found_;
};

}  // namespace

std::string Submission::text() const {
  std::vector<std::string> names;
  if (own_folder == working_folder)
    names.emplace_back("the current folder");
  else if (!own_folder.empty())
    names.push_back(short_name(own_folder, working_folder));
  for (const fs::path& path : named) names.push_back(short_name(path, working_folder));
  return join(names, ", ");
}

Submission submission_of(const ProgramCommand& command, const std::vector<std::string>& with) {
  SubmissionFinder finder(command);
  for (const std::string& name : with) finder.add_with(name);
  const NvccLine line = parse_nvcc_line(command.options);
  for (const std::string& name : line.header_folders)
    finder.add_search_folder(name, is_header_name);
  for (const std::string& name : line.library_folders)
    finder.add_search_folder(name, is_library_name);
  return finder.finish();
}

void copy_submission(const fs::path& from, const fs::path& to,
                     const std::vector<fs::path>& private_folders, uint64_t most_bytes) try {
  const fs::path real = whole_path(from);
  uint64_t bytes = 0;
  fs::create_directory(to);
  for (fs::recursive_directory_iterator entry(real); entry != fs::end(entry); ++entry) {
    const fs::path copy = to / entry->path().lexically_relative(real);
    const fs::file_status status = entry->symlink_status();
    // Each file counts for at least a page, so that their number is bounded too.
    bytes += 4096 + (fs::is_regular_file(status) ? entry->file_size() : 0);
    if (bytes > most_bytes)
      fail(
          "{} has more than {} of files, which is the sandbox's limit. Keep large data in another "
          "folder, and name that with --with.",
          from.string(), bytes_text(most_bytes));
    if (std::ranges::count(private_folders, entry->path()) > 0) {
      entry.disable_recursion_pending();
    } else if (fs::is_directory(status)) {
      fs::create_directory(copy);
    } else if (fs::is_symlink(status)) {
      fs::copy_symlink(entry->path(), copy);
    } else if (fs::is_regular_file(status)) {
      fs::copy_file(entry->path(), copy);
      fs::permissions(copy, (status.permissions() & fs::perms::all) | fs::perms::owner_read |
                                fs::perms::owner_write);
    }
  }
} catch (const fs::filesystem_error& problem) {
  fail(
      "The sandbox cannot copy {}: {}. Check that you may read all of the submission, and that the "
      "temporary folder has room.",
      (problem.path1().empty() ? from : problem.path1()).string(), problem.code().message());
}

}  // namespace warpscope
