#include "cli/options.h"

#include <CLI/CLI.hpp>
#include "base/text.h"

namespace warpscope::cli {
namespace {

using Form = SceneOption::Form;

/// An option that may be repeated, and takes one word each time.
void add_list(CLI::App& app, const std::string& name, std::vector<std::string>& values,
              const std::string& help) {
  app.add_option_function<std::string>(
         name, [&values](const std::string& value) { values.push_back(value); }, help)
      ->trigger_on_parse();
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const SceneOption& option, OptionValues& values) {
  // A larger number is accepted and clamped, because no run could tell the difference.
  const Number most =
      option.value.most == INT64_MAX ? std::numeric_limits<Number>::max() : option.value.most;
  const auto take = [&](const Number& number) {
    values.add(option.key, std::to_string(std::min<Number>(number, INT64_MAX)));
  };
  return app.add_option_function<Number>(std::string(option.flag), take)
      ->check(CLI::Range(static_cast<Number>(option.value.least), most).description(""));
}

CLI::Option* add_word(CLI::App& app, const SceneOption& option, OptionValues& values) {
  const auto take = [&](const std::string& word) {
    const bool is_flag = option.value.form == Form::flag;
    values.add(option.key, is_flag ? fmt::to_string(option.choice_of(word) == 1) : word);
  };
  CLI::Option* const added = app.add_option_function<std::string>(std::string(option.flag), take);
  const auto choices = split(option.value.choices, ' ');
  if (choices.size() > 1)
    added->check(CLI::IsMember(std::vector<std::string>(choices.begin(), choices.end())));
  return added;
}

void add_scene_option(CLI::App& app, const SceneOption& option, Options& options) {
  const Form form = option.value.form;
  OptionValues& values = options.scene;
  CLI::Option* added = nullptr;
  if (option.key == "step") {
    added = app.add_option(std::string(option.flag), options.steps);
  } else if (form == Form::flag && option.value.choices.empty()) {
    added = app.add_flag_function(std::string(option.flag), [&](int64_t count) {
      if (count > 0) values.add(option.key, "true");
    });
  } else if (form == Form::whole || form == Form::lines) {
    added = option.value.most == INT64_MAX ? add_number<uint64_t>(app, option, values)
                                           : add_number<int64_t>(app, option, values);
  } else {
    added = add_word(app, option, values);
  }
  added->description(std::string(option.help));
  if (form == Form::texts || form == Form::lines) added->trigger_on_parse();
}

void add_group(CLI::App& app, SceneOption::Group group, Options& options) {
  for (const SceneOption& option : scene_options()) {
    if (option.group == group && !option.flag.empty()) add_scene_option(app, option, options);
  }
}

void add_language(CLI::App& app, Options& options) {
  app.add_option("--lang", options.language)->description("A language's code, such as en or de");
}

void add_look(CLI::App& app, Options& options) {
  app.add_option("--pixels", options.pixels, "Width and height, such as 1920x1080");
  app.add_option("--theme", options.theme)->check(CLI::IsMember({"light", "dark"}));
  add_language(app, options);
  app.add_flag("--projector", options.projector, "Large text and thick lines");
  app.add_flag("--no-motion", options.no_motion,
               "Cut from step to step, in the window and in films");
}

void add_launch(CLI::App& app, Options& options) {
  app.add_option("KERNEL", options.kernel,
                 "A built-in kernel, or a .cu, .ptx, .launch or .scene file")
      ->capture_default_str();
  add_group(app, SceneOption::Group::launch, options);
  app.add_option("--compile-limit", options.compile_limit, "Seconds that compiling a file may take")
      ->capture_default_str()
      ->check(CLI::Range(0.1, 86400.0));
  app.add_flag("--board", options.board, "An 8x8 product of small integers, to check by hand");
  app.add_option("--expect", options.expect,
                 "Compare a file's output with a .npy or .csv file, or with 'product'");
}

void add_sweep(CLI::App& app, Options& options) {
  add_group(app, SceneOption::Group::sweep, options);
  app.add_flag("--all", options.all, "Sweep every legal block");
}

void add_remote(CLI::App& app, Options& options) {
  app.add_option("--on", options.on, "Measure elsewhere: ssh:HOST or slurm:OPTIONS");
  app.add_option("--remote-program", options.remote_program, "Where warpscope is installed there");
}

void add_scene(CLI::App& app, Options& options) {
  add_launch(app, options);
  add_sweep(app, options);
  add_group(app, SceneOption::Group::picture, options);
  app.add_option("--beside", options.beside, "A built-in kernel or a scene to pin beside this one");
  app.add_option("--beside-block", options.beside_block, "The pinned launch's block");
  app.add_option("--beside-gpu", options.beside_gpu, "The pinned launch's card");
  add_look(app, options);
}

void add_exec(CLI::App& app, Options& options) {
  ExecOptions& exec = options.exec;
  app.add_option("FILE", exec.files, ".cu, .cpp and .c files, or a program from 'warpscope nvcc'")
      ->required()
      ->take_all();
  for (const char* const key : {"gpu", "defines", "include_folders", "budget"})
    add_scene_option(app, scene_option(key), options);
  app.add_flag("--check", exec.checks, "Look for bugs in host and device code");
  app.add_flag("--real-clock", exec.uses_real_clock,
               "The program's clocks show the emulator's real time");
  app.add_flag("--sandbox", exec.is_sandboxed,
               "Confine building and running to the submission's own folder");
  add_list(app, "--with", exec.shown_in_sandbox, "Show one more file or folder in the sandbox");
  app.get_option("--with")->needs("--sandbox");
  app.add_option("--time-limit", exec.seconds, "Seconds that it may run; 60 in a sandbox")
      ->check(CLI::Range(0.1, 86400.0));
  app.add_option("--memory-limit", exec.memory_mib, "MiB that it may use in a sandbox")
      ->capture_default_str()
      ->check(CLI::Range(64, 1 << 24));
  app.add_option("--history", exec.history_mib, "MiB for the launches' data")
      ->capture_default_str()
      ->check(CLI::Range(0, 1 << 24));
  app.add_option("--keep", exec.kept_launch, "Keep this launch's data, however large")
      ->check(CLI::Range(0, INT32_MAX));
  app.footer(
      "nvcc's -l, -L, -O, -std, -arch, -code, -gencode, -Xcompiler, -Xptxas, --resource-usage, "
      "-use_fast_math, --extended-lambda, "
      "--expt-relaxed-constexpr and --default-stream work too. The program's own arguments follow "
      "'--'.");
}

/// CLI11 can parse neither long options with one dash nor the arguments of another program.
std::vector<std::string> without_others_words(std::vector<std::string> words, ExecOptions& exec) {
  if (words.size() > 1 && words[1] == "nvcc") {
    exec.nvcc_options.assign(words.begin() + 2, words.end());
    words.resize(2);
  }
  if (words.size() < 2 || words[1] != "exec") return words;
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) exec.arguments.assign(dashes + 1, words.end());
  std::vector<std::string> own;
  for (auto word = words.begin(); word != dashes; ++word) {
    const std::string name = word->substr(0, word->find('='));
    const auto is_among = [&](std::string_view names) {
      return std::ranges::count(split(names, ' '), name) > 0;
    };
    const bool takes_value = is_among(
        "-l -L -O -U -std --std -arch --gpu-architecture -code --gpu-code -gencode "
        "--generate-code -Xcompiler -Xptxas --ptxas-options -maxrregcount --maxrregcount "
        "--default-stream");
    if (!takes_value &&
        !is_among("-G -g -use_fast_math --use_fast_math -extended-lambda --extended-lambda "
                  "--expt-extended-lambda --expt-relaxed-constexpr -res-usage --resource-usage") &&
        !name.starts_with("-l") && !name.starts_with("-L") && !name.starts_with("-O") &&
        !name.starts_with("-U")) {
      own.push_back(*word);
      continue;
    }
    exec.nvcc_options.push_back(*word);
    if (takes_value && name == *word && word + 1 != dashes) exec.nvcc_options.push_back(*++word);
  }
  return own;
}

void add_commands(CLI::App& app, Options& options) {
  const auto command = [&](const char* name, const char* help) -> CLI::App& {
    CLI::App& added = *app.add_subcommand(name, help);
    added.add_flag("--json", options.json, "Print one JSON object, and nothing else");
    return added;
  };
  CLI::App& run =
      command("run", "Run once, verify, and report timing (GPU) or counters (emulator)");
  add_launch(run, options);
  add_list(run, "--save", options.saves, "Save parameter I (from 0) after the run: I=FILE.npy");

  run.add_option("--save-launch", options.save_launch,
                 "Save the launch with its code and data, for another machine: FILE.launch");
  run.add_option("--time-limit", options.time_limit,
                 "Seconds that a file's kernel may take on a GPU")
      ->check(CLI::Range(0.1, 86400.0));

  CLI::App& predict =
      command("predict", "Predict a launch's time on --gpu, with no GPU, and say why");
  add_launch(predict, options);
  add_scene_option(predict, scene_option("registers"), options);

  add_launch(command("check", "Look for bugs in the emulator"), options);

  add_exec(command("exec", "Build a whole program, and run it on the emulated --gpu"), options);
  app.add_subcommand("nvcc",
                     "Stand in for nvcc in a Makefile. What it builds runs on the emulator");

  CLI::App& sweep = command("sweep", "Run block shapes, parameter sets or sizes, and compare them");
  add_launch(sweep, options);
  add_sweep(sweep, options);
  add_remote(sweep, options);
  add_list(sweep, "--vary", options.varied,
           "Sweep these values instead: NAME=A,B,C, where NAME is block, size or a macro");
  sweep.add_option("--csv", options.csv, "Write the table to this file");
  sweep.add_option("-o,--output", options.output, "Add what is measured to this recording");
  sweep.add_flag("--stream", options.stream)->group("");

  CLI::App& picture = command("export", "Write a picture of a view, or a lesson as a deck");
  picture
      .add_option("VIEW", options.view, "See 'list views'; or 'lesson', with its name as KERNEL")
      ->required();
  add_scene(picture, options);
  picture
      .add_option("-o,--output", options.output,
                  "A .png, .svg, .pdf, .pptx, .gif, .mp4 or .html file, or the site's folder")
      ->required();
  picture.add_option("--seconds", options.seconds, "How long a film shows each step")
      ->check(CLI::Range(0.1, 60.0));
  add_list(picture, "--vary", options.varied,
           "A live page of a built-in kernel carries these launches instead of the usual sweeps: "
           "NAME=A,B,C, where NAME "
           "is block or a macro");
  picture.add_flag("--transparent", options.transparent, "No background");
  picture.add_flag("--bare", options.bare, "The figure alone: no title, caption or footer");

  CLI::App& lesson = *app.add_subcommand("lesson", "Present a lesson in the window");
  lesson.add_option("NAME", options.lesson, "See 'list lessons'; or a .lesson file")->required();
  for (const char* const key : {"backend", "device", "recordings"})
    add_scene_option(lesson, scene_option(key), options);
  add_look(lesson, options);

  CLI::App& record =
      command("record", "Measure built-in kernels on a GPU, for machines without one");
  record.add_option("KERNEL", options.kernels, "All of them by default");
  record.add_option("-o,--output", options.output, "The recording to make or add to");
  add_word(record, scene_option("size"), options.scene)
      ->description("Instead of each kernel's timed size");
  record.add_option("--profile", options.profile,
                    "Calibrate predictions, and write this .toml file");
  record.add_flag("--all", options.all, "Every block up to 32x32, or up to 1024x1");
  add_word(record, scene_option("block"), options.scene)->description("Only this block");
  record.add_option("--parts", options.parts, "What to record, joined by commas; all by default")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all()
      ->check(CLI::IsMember({"timings", "sweeps", "ladder", "timeline", "transfer"}));
  add_scene_option(record, scene_option("device"), options);
  add_remote(record, options);
  record.add_flag("--stream", options.stream)->group("");

  CLI::App& occupancy = command("occupancy", "Blocks on one multiprocessor, and what limits them");
  add_word(occupancy, scene_option("gpu"), options.scene)->description("The card");
  occupancy.add_option("--threads", options.demand.threads, "Threads in a block")
      ->required()
      ->check(CLI::Range(1, 1 << 30));
  occupancy.add_option("--registers", options.demand.registers, "Registers of a thread")
      ->required()
      ->check(CLI::Range(0, 1 << 20));
  occupancy
      .add_option("--shared", options.demand.shared_bytes, "Bytes of shared memory of a block")
      ->check(CLI::Range(0, 1 << 30));

  CLI::App& list = command("list", "List names, one on each line");
  list.add_option("WHAT", options.topic)
      ->required()
      ->check(CLI::IsMember({"kernels", "views", "gpus", "lessons", "devices"}));
  add_language(list, options);
  list.add_option("FILE", options.output, "With 'kernels': those of this .cu or .ptx file");

  command("gpu-child", "").group("");      // The child that runs a user's kernel.
  command("compile-child", "").group("");  // The child that compiles it.
  command("setup", "Fetch nvcc, a host compiler and CUDA's headers from conda-forge");
  command("doctor", "Say what works on this machine, and how to mend what does not");
}

void note_given(const CLI::App& app, Options& options) {
  for (const CLI::Option* const option : app.parse_order())
    options.given.insert(option->get_name());
}

}  // namespace

std::optional<int> parse_options(int count, const char* const* words, Options& options) {
  CLI::App app("Runs a CUDA kernel and shows what happens. Without a command, it opens the window.",
               "warpscope");
  app.set_version_flag("--version", "warpscope " WARPSCOPE_VERSION);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.require_subcommand(0, 1);
  add_scene(app, options);
  app.add_flag("--paused", options.paused, "Start paused");
  app.add_flag("--no-interop", options.no_interop, "Copy the result through the host");
  add_commands(app, options);
  app.get_subcommand("record")->get_option("KERNEL")->take_all();
  try {
    std::vector<std::string> own = without_others_words({words, words + count}, options.exec);
    app.parse(std::vector(own.rbegin(), own.rend() - 1));
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? 0 : 2;
  }
  note_given(app, options);
  for (const CLI::App* const chosen : app.get_subcommands()) {
    note_given(*chosen, options);
    if (!options.lesson) options.command = chosen->get_name();
  }
  return std::nullopt;
}

}  // namespace warpscope::cli
