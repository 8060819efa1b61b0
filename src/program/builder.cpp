#include "program/builder.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/text.h"
#include "launch/compiler_log.h"
#include "platform/system.h"
#include "program/run_file.h"

namespace warpscope {
namespace {

/// Code for newer cards makes Thrust and CUB use instructions that the emulator lacks.
constexpr int newest_usual_target = 89;
constexpr uint64_t largest_input = 1 << 30;

std::vector<std::string> operator+(std::vector<std::string> first,
                                   const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Adds the way out of failures that the compiler's `log` explains poorly.
Message with_advice(Message failure, std::string_view log) {
  const auto mentions = [&](std::string_view words) {
    return log.find(words) != std::string_view::npos;
  };
  if (mentions("Unresolved extern") || mentions("#20044") || mentions("separate compilation")) {
    failure = failure + "\n" +
              tr("warpscope does not link device code across files (-rdc), and has no "
                 "launches from a kernel. Put shared device code into a header.");
  }
  if (mentions("extended character")) {
    failure = failure + "\n" +
              tr("Code from a slide or a web page can have no-break spaces, dashes and "
                 "curly quotes. Type them again.");
  }
  return failure;
}

std::string content_hash(const fs::path& file) {
  std::error_code missing;
  return fs::is_regular_file(file, missing)
             ? fmt::format("{:016x}", text_hash(read_file(file, largest_input)))
             : "";
}

/// The files after the colon of a Makefile's rule.
std::vector<std::string> prerequisites_of(const std::string& rule) {
  std::vector<std::string> files;
  for (std::string_view line : split(rule, '\n')) {
    if (const size_t colon = line.find(" : "); files.empty() && colon != std::string_view::npos)
      line.remove_prefix(colon + 3);
    if (line.ends_with('\\')) line.remove_suffix(1);
    if (!trim(line).empty()) files.push_back(replace_all(trim(line), "\\ ", " "));
  }
  return files;
}

/// The functions of NVIDIA's libraries that the linker has missed.
std::set<std::string> missing_functions(std::string_view log) {
  constexpr std::string_view lead = "undefined reference to `";
  std::set<std::string> names;
  for (size_t at = log.find(lead); at != std::string_view::npos; at = log.find(lead, at + 1)) {
    const std::string_view rest = log.substr(at + lead.size());
    const std::string name(rest.substr(0, rest.find('\'')));
    const bool is_driver = name.size() > 2 && name.starts_with("cu") && std::isupper(name[2]) != 0;
    const auto is_prefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if (std::ranges::all_of(
            name,
            [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }) &&
        (is_driver ||
         std::ranges::any_of(
             split("cuda __cuda cublas curand cufft cusparse cusolver cudnn nvrtc nccl", ' '),
             is_prefix)))
      names.insert(name);
  }
  return names;
}

/// Libraries name much that a program never calls, so a function is refused only when it is called.
std::string stand_ins_for(const std::set<std::string>& names) {
  std::string text = ".section .note.GNU-stack,\"\",@progbits\n.text\n";
  for (const std::string& name : names) {
    // With --default-stream per-thread, CUDA's headers add such an ending to many names.
    const bool is_per_thread = name.ends_with("_ptsz") || name.ends_with("_ptds");
    text += is_per_thread ? fmt::format(
                                ".weak {0}\n{0}: jmp {1}@PLT\n.section .init_array,\"aw\"\n.quad "
                                "warpscope_use_per_thread_streams\n.text\n",
                                name, name.substr(0, name.size() - 5))
                          : fmt::format(
                                ".weak {0}\n{0}: lea 1f(%rip), %rdi\njmp warpscope_refuse@PLT\n1: "
                                ".asciz \"{0}\"\n",
                                name);
  }
  return text;
}

/// Deletes a file that has not been moved away by then.
struct Draft {
  explicit Draft(const fs::path& file) : path(draft_beside(file)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  fs::path path;
};

}  // namespace

ProgramBuilder::ProgramBuilder(const ProgramTools& tools, NvccLine line, fs::path folder,
                               int capability, std::stop_token stop)
    : tools_(tools), line_(std::move(line)), folder_(std::move(folder)), stop_(std::move(stop)) {
  tools_.check_version();
  for (const std::string& source : line_.sources) {
    if (!fs::is_regular_file(folder_ / source))
      fail("There is no file {}. Check its name.", source);
    check_fit_for_nvcc(folder_ / source);
  }
  for (const std::string& word : line_.compiling) check_fit_for_nvcc(replace_all(word, "\"", ""));
  const int target =
      tools_.nearest_target(line_.architecture.value_or(std::min(capability, newest_usual_target)));
  // Without separate compilation, nvcc would make another variable of an `extern __device__` one.
  options_ = line_.compiling + std::vector<std::string>{"-ccbin", tools_.host_compiler,
                                                        fmt::format("-arch=compute_{}", target),
                                                        "-Wno-deprecated-gpu-targets",
                                                        "-diag-error=20044"};
}

std::vector<std::string> ProgramBuilder::words_to_compile(const std::string& source) const {
  std::vector<std::string> words =
      std::vector<std::string>{tools_.nvcc, "-c", "-g", source} + options_;
  if (!line_.is_cuda(source)) return words;
  if (std::ranges::count(options_, "-G") == 0) words.emplace_back("-lineinfo");
  return words + std::vector<std::string>{
                     "--no-compress", "-include", tools_.data / "assets/program/unit.h",
                     fmt::format("-DWARPSCOPE_UNIT=\"{}\"",
                                 text_of(CompiledUnit{source, folder_, options_}))};
}

std::string ProgramBuilder::compile(const std::string& source,
                                    const std::vector<std::string>& more) const {
  const auto [status, text] = tools_.run(words_to_compile(source) + more, folder_, stop_);
  if (status == 0) return text;
  throw CompileError(with_advice(tr("{} does not compile:\n{}", source, trim(text)), text),
                     diagnostics_in(text, source));
}

std::string ProgramBuilder::refresh_object(const std::string& source, fs::path& object) const {
  const std::vector<std::string> key = words_to_compile(source) + std::vector<std::string>{folder_};
  const fs::path list = tools_.cached(key, ".inputs");
  const auto object_for = [&](const std::string& inputs) {
    std::vector<std::string> hashes = key;
    for (const std::string_view input : split(inputs, '\n'))
      hashes.push_back(content_hash(folder_ / input));
    return tools_.cached(hashes, ".o");
  };
  object = fs::exists(list) ? object_for(read_file(list, largest_input)) : fs::path();
  if (fs::exists(object)) return {};

  const std::string before = content_hash(folder_ / source);
  const Draft rule(list);
  const Draft draft(tools_.cached(key, ".o"));
  std::string said = compile(source, {"-o", draft.path, "-MD", "-MF", rule.path, "-MT", "object"});
  std::vector<std::string> inputs = prerequisites_of(read_file(rule.path, largest_input));
  std::erase_if(inputs,
                [&](const std::string& input) { return tools_.is_library_file(folder_ / input); });
  inputs.push_back(source);
  if (content_hash(folder_ / source) != before) return refresh_object(source, object);
  replace_file(list, {join(inputs, "\n")});
  fs::rename(draft.path, object = object_for(join(inputs, "\n")));
  trim_folder(tools_.cache, 1 << 30);
  return said;
}

std::vector<std::string> ProgramBuilder::objects() {
  std::vector<fs::path> made(line_.sources.size());
  std::vector<std::string> said(made.size());
  parallel_for(made.size(), core_count(), [&](uint64_t index, int) {
    said[index] = refresh_object(line_.sources[index], made[index]);
  });
  warnings_ += join(said, "");
  return {made.begin(), made.end()};
}

void ProgramBuilder::link(const std::vector<std::string>& objects, const fs::path& output) const {
  const std::vector<std::string> words =
      std::vector<std::string>{tools_.host_compiler, "-o", output} + objects + line_.linking +
      std::vector<std::string>{"-Wl,--no-as-needed,--allow-shlib-undefined", tools_.runtime,
                               "-Xlinker", "-rpath=" + tools_.runtime.parent_path().string(),
                               "-pthread", "-ldl",
                               // The runtime learns the sizes of the host's arrays.
                               "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free",
                               "-Wl,--wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,--wrap=_ZdaPv",
                               "-Wl,--wrap=_ZdlPvm,--wrap=_ZdaPvm"};
  ProgramTools::Said said = tools_.run(words, folder_, stop_);
  const Draft stand_ins(tools_.cached(words, ".s"));
  for (std::set<std::string> missing; said.status != 0;) {
    const size_t known = missing.size();
    missing.merge(missing_functions(said.text));
    if (missing.size() == known)
      throw CompileError(tr("The program cannot be linked:\n{}", trim(said.text)), {});
    replace_file(stand_ins.path, {stand_ins_for(missing)});
    said = tools_.run(words + std::vector<std::string>{"-x", "assembler", stand_ins.path}, folder_,
                      stop_);
  }
}

fs::path ProgramBuilder::program() {
  const std::vector<std::string> made = objects();
  std::vector<std::string> key = made + line_.linking;
  key.push_back(fmt::format("{} {}", tools_.runtime.string(),
                            fs::last_write_time(tools_.runtime).time_since_epoch().count()));
  bool has_own_libraries = false;
  for (const std::string& word : line_.linking) {
    key.push_back(content_hash(folder_ / word));
    has_own_libraries = has_own_libraries || word.starts_with("-L");
  }
  fs::path output = tools_.cached(key, "");
  if (fs::exists(output) && !has_own_libraries) return output;
  const Draft draft(output);
  link(made, draft.path);
  fs::rename(draft.path, output);
  return output;
}

void ProgramBuilder::write_outputs() {
  using Goal = NvccLine::Goal;
  if (line_.goal == Goal::program)
    return link(objects(), line_.output.empty() ? "a.out" : line_.output);
  if (line_.goal == Goal::device_link) {
    // Each object's device code is complete, which leaves an empty object to make.
    const auto said = tools_.run({tools_.host_compiler, "-c", "-x", "c++", "/dev/null", "-o",
                                  line_.output.empty() ? "a_dlink.o" : line_.output},
                                 folder_, stop_);
    if (said.status != 0) fail("The program cannot be linked:\n{}", trim(said.text));
    return;
  }
  if (line_.sources.empty() || (line_.sources.size() > 1 && !line_.output.empty()))
    fail("-c needs a source file, and with -o exactly one. Compile them one by one.");
  for (const std::string& source : line_.sources) {
    const std::string object =
        line_.output.empty() ? fs::path(source).stem().string() + ".o" : line_.output;
    check_fit_for_nvcc(object);
    warnings_ += compile(source, line_.dependencies + std::vector<std::string>{"-o", object});
  }
}

}  // namespace warpscope
