#pragma once

#include "lesson/lesson.h"
#include "program/program_run.h"

/// What a live page carries. A page has its own engine, so this is no stored format.
namespace warpscope::page {

// In the page's own file system.
constexpr const char* data_folder = "/data";
constexpr const char* user_folder = "/user";
constexpr const char* files_folder = "/files";  ///< stands for each of the author's folders

/// What a page cannot work out again from a kernel's file, since it lacks the headers.
struct CarriedKernel {
  std::string edited_source;  ///< It is empty where the scene shows the file's own text.
  int output = -1;            ///< The parameter that the Result view shows, or -1 to leave it.
  std::string expected;       ///< The expected result as a table of TOML, or empty.
};

struct CarriedScene {
  std::string text;                    ///< As in a scene file. It is empty for no scene.
  std::vector<CarriedKernel> kernels;  ///< The scene's comes first, and then the pinned one's.
};

struct CarriedStep {
  LessonStep words;  ///< with neither scene nor pictures
  CarriedScene scene;
  std::vector<std::string> pictures;
};

struct CarriedLesson {
  std::string title;
  std::vector<CarriedStep> steps;
};

struct Content {
  std::map<std::string, std::string> files;
  Fonts::Faces faces;  ///< without their bytes
  CarriedScene scene;  ///< empty where the page is one lesson
  std::vector<std::string> lesson_names;
  std::map<std::string, std::map<std::string, CarriedLesson>> lessons;  ///< by name and language
  std::set<std::string> kernels;                    ///< the names of those that can be opened
  std::set<std::string> launches;                   ///< the launch_key of each that is offered
  std::map<std::string, std::vector<Dim3>> blocks;  ///< of those, by kernel_key
  std::map<int, int> targets;                       ///< by compute capability
  std::string compiler_version;
  std::string language;
  bool dark = false;
  bool projector = false;
};

std::string bytes_of(const Content& content);
Content content_from(std::string_view bytes);

// These take a module as the page has it.
/// The same for launches that need the same code.
std::string launch_key(const DeviceCode& module, const std::string& entry, int target);
/// The same whatever their macros.
std::string kernel_key(const DeviceCode& module, const std::string& entry, int target);
/// The target of code that is the same for all GPUs.
constexpr int any_target = 0;
std::string code_key(const DeviceCode& module, const std::string& entry, int target, Output output);

/// Where the run of the program with this file lies.
fs::path run_file_of(const fs::path& file);
/// False for a carried run that has nothing but its launches.
inline bool has_calls(const ProgramRun& run) { return !run.card.empty(); }

std::string text_of(const Compiled& compiled);
std::string text_of(const CompileError& error);
/// Throws the error, if the text is one.
Compiled compiled_from(std::string_view text);

}  // namespace warpscope::page
