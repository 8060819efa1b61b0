#include "export/page/collector.h"

#include "analysis/shared_types.h"
#include "base/parallel.h"
#include "base/text.h"
#include "export/page/carried_run.h"
#include "export/page/no_gpus.h"
#include "platform/system.h"
#include "scene/programs.h"

namespace warpscope::page {

Collector::Collector(Resources& resources, PngWriter to_png, ProgressListener listener,
                     std::stop_token stop)
    : resources_(resources),
      to_png_(to_png),
      listener_(std::move(listener)),
      stop_(std::move(stop)),
      as_in_page_(resources.data_folder(), user_folder,
                  code_.toolchain_around(resources.compiler().toolchain()),
                  std::make_unique<NoGpus>(), stop_) {
  as_in_page_.compiler().set_time_limit(resources.compiler().time_limit());
  for (const char* const part : {"", "assets", "kernels", "cuda-include"})
    paths_.add_folder(resources.data_folder() / part);
}

void Collector::learn_folders(const Scene& scene) {
  const KernelSpec& kernel = *scene.config.kernel;
  const auto add_file = [&](const fs::path& file) { paths_.add_folder(file.parent_path()); };
  add_file(kernel.file);
  for (const std::string& argument : kernel.argument_texts) add_file(argument);
  for (const std::string& folder : scene.config.include_folders) paths_.add_folder(folder);
  if (!kernel.program) return;
  const ProgramCommand& command = kernel.program->command;
  paths_.add_folder(command.folder);
  for (const std::string& file : command.files) {
    if (fs::path(file).is_absolute()) add_file(file);
  }
  for (const auto* const words : {&command.options, &command.arguments}) {
    for (const std::string& word : *words) {
      const size_t slash = word.find('/');
      if (slash == 0 || (slash == 2 && word[0] == '-')) add_file(word.substr(slash));
    }
  }
  if (!kernel.program->run) return;
  const ProgramRun& run = *kernel.program->run;
  const auto add_place = [&](const std::string& file) {
    if (!lies_in(file, command.folder)) add_file(file);
  };
  for (const ProgramKernel& ran : run.kernels) add_place(ran.file);
  std::set<std::string> places;
  for (const HostCall& call : run.calls) places.insert(call.where.file);
  for (const ProgramFinding& found : run.findings) {
    for (const SourceLine& place : found.places) places.insert(place.file);
  }
  for (const std::string& file : places) add_place(file);
}

void Collector::carry_recordings(Scene& scene) {
  for (const auto& recording : std::exchange(scene.recordings, {})) {
    const std::string text = recording_line(*recording);
    content_.files[fmt::format("{}/recordings/{:x}.json", user_folder, text_hash(text))] = text;
  }
}

void Collector::carry_program(const Scene& scene) {
  const auto& link = scene.config.kernel->program;
  if (!link || !link->run) return;
  const ProgramRun& run = *link->run;
  const std::set<size_t> launches = launches_to_carry(run, link->launch);
  content_.files[run_file_of(run.command.files.front())] = carried_run(run, launches, paths_);
  for (const ProgramKernel& kernel : run.kernels) {
    if (!kernel.is_of_library)
      content_.files[paths_.hidden(kernel.file)] = paths_.hidden(kernel.source.text());
  }
  std::set<uint32_t> kernels;
  for (const size_t index : launches) {
    if (!kernels.insert(run.launches[index].kernel).second) continue;
    Scene own{with_program_launch(resources_, scene.config, link->run, index, stop_)};
    for (const Offer& one : offers_around(resources_.kernels(), own)) {
      for (const arch::GpuProfile& card : cards_for(one)) {
        RecordedLaunch launch = *resolve(one.config);
        const auto real = launch.module.own_compiler;
        launch.gpu = card;
        launch.module.own_compiler = code_.compiler_around(*real);
        compile(*launch.module.own_compiler, launch, true);
        launch.module.source = std::make_shared<const std::string>(paths_.hidden(launch.source()));
        content_.launches.insert(
            launch_key(launch, as_in_page_.compiler().nearest_target(card.generation.capability)));
      }
    }
  }
}

std::string Collector::carry(Arrangement shown, NeedSet needs) {
  if (const auto outside = files_left_outside(shown); !outside.empty())
    fail(
        "A page would have to carry files from outside the scene's folder: {}. Open the scene, "
        "embed them, and save it.",
        join(outside, ", "));
  for (Scene* const scene : {&shown.scene, shown.pinned ? &*shown.pinned : nullptr}) {
    if (scene == nullptr) continue;
    scene->backend = Backend::emulator;
    scene->device = 0;
    shown_cards_.push_back(scene->config.gpu);
    learn_folders(*scene);
    carry_recordings(*scene);
  }
  std::string text;
  const std::string whole = scene_text(resources_, shown);
  for (const std::string_view line : split(whole, '\n'))
    text +=
        (line.starts_with("base64") ? std::string(line) : paths_.hidden(std::string(line))) + '\n';
  if (!scenes_.insert(text).second) return text;

  carry_program(shown.scene);
  if (shown.pinned) carry_program(*shown.pinned);
  const auto is_recorded = [](const Scene& scene) {
    return scene.config.kernel->recorded() != nullptr;
  };
  if (!is_recorded(shown.scene) || (shown.pinned && !is_recorded(*shown.pinned)))
    shown = parse_scene(as_in_page_, check_view_name, text, fs::path(files_folder) / "page.scene");
  for (const Scene* const scene : {&shown.scene, shown.pinned ? &*shown.pinned : nullptr}) {
    if (scene == nullptr) continue;
    if (!is_recorded(*scene)) offer(offers_around(as_in_page_.kernels(), *scene));
    if ((needs & (needs_ladder | needs_roofline)) != 0)
      offer(offers_to_compare(as_in_page_.kernels(), *scene));
  }
  return text;
}

void Collector::add_scene(const Arrangement& shown) { content_.scene = carry(shown, ~NeedSet{}); }

void Collector::add_lesson(const Lesson& lesson) {
  if (!content_.lessons.contains(lesson.name)) content_.lesson_names.push_back(lesson.name);
  CarriedLesson& carried = content_.lessons[lesson.name][lesson.language];
  carried.title = lesson.title;
  for (const LessonStep& step : lesson.steps) {
    CarriedStep& own =
        carried.steps.emplace_back(step, step.shown ? carry(*step.shown, step.needs()) : "");
    for (const auto& picture : step.pictures) {
      const std::string png = to_png_(*picture);
      content_.files[own.pictures.emplace_back(fmt::format("/pictures/{:x}.png", text_hash(png)))] =
          png;
    }
  }
}

void Collector::add_all_kernels() {
  shown_cards_ = as_in_page_.profiles();
  KernelLibrary& kernels = as_in_page_.kernels();
  for (const std::string& name : kernels.names()) {
    const auto kernel = kernels.find(name);
    const Scene scene{default_config(kernel, as_in_page_.stand_in_profile()), kernel->timed_size};
    offer(offers_around(kernels, scene));
    offer(offers_to_compare(kernels, scene));
  }
  offer(offers_of_all_blocks(
      parse_scene(as_in_page_, check_view_name, content_.scene, "page.scene").scene.config));
}

std::vector<arch::GpuProfile> Collector::cards_for(const Offer& offer) {
  std::vector<arch::GpuProfile> cards{offer.config.gpu};
  if (offer.is_for_all_cards)
    cards.insert(cards.end(), as_in_page_.profiles().begin(), as_in_page_.profiles().end());
  for (const arch::GpuProfile& card : cards)
    content_.targets[card.generation.capability] =
        as_in_page_.compiler().nearest_target(card.generation.capability);
  return cards;
}

void Collector::offer(const std::vector<Offer>& offers) {
  for (const Offer& one : offers) {
    for (const arch::GpuProfile& card : cards_for(one)) {
      LaunchConfig config = one.config;
      config.gpu = card;
      std::shared_ptr<const RecordedLaunch> launch;
      try {
        launch = resolve(config);
      } catch (const Error&) {
        continue;  // the kernel or the card cannot have it
      }
      const int target = content_.targets.at(card.generation.capability);
      const std::string key = launch_key(*launch, target);
      Wanted& wanted = wanted_.try_emplace(key, launch).first->second;
      wanted.can_be_opened = wanted.can_be_opened || one.can_be_opened;
      if (one.can_be_opened) content_.kernels.insert(launch->name);
      if (one.can_be_opened && content_.launches.insert(key).second)
        content_.blocks[kernel_key(*launch, target)].push_back(launch->block);
    }
  }
}

void Collector::compile(Compiler& compiler, const RecordedLaunch& launch, bool can_be_opened) {
  for (const Output output : {Output::machine_code, Output::optimised_ptx, Output::debug_ptx}) {
    try {
      if (output == Output::machine_code || can_be_opened) compiler.build(launch, output, stop_);
    } catch (const CompileError&) {
      continue;  // the page carries the error
    }
  }
  if (can_be_opened) const SharedTypes probe(compiler, launch, stop_);
}

std::string Collector::needed_part_of(Recording recording) const {
  if (std::ranges::none_of(shown_cards_, std::bind_front(is_of_card, std::cref(recording))))
    recording.schedules.clear();
  std::erase_if(recording.schedules,
                [&](const auto& entry) { return !content_.kernels.contains(entry.first.kernel); });
  return recording_line(recording);
}

void Collector::carry_data() {
  const fs::path& data = resources_.data_folder();
  const auto add = [&](const fs::path& file) {
    content_.files[data_folder / file.lexically_relative(data)] = read_file(file, 64 << 20);
  };
  for (const auto& [folder, extension] : {std::pair{"kernels", ".cu"},
                                          {"kernels", ".toml"},
                                          {"assets", ".toml"},
                                          {"assets/gpus", ".toml"},
                                          {"assets/pictures", ".png"},
                                          {"translations", ".mo"}}) {
    for (const fs::path& file : files_in(data / folder, extension)) add(file);
  }
  for (const fs::path& file : files_in(data / "assets/recordings", ".json"))
    content_.files[data_folder / file.lexically_relative(data)] =
        needed_part_of(read_recording(file));
}

Content Collector::finish() {
  std::vector<Wanted> all;
  all.reserve(wanted_.size());
  for (const auto& [key, wanted] : wanted_) all.push_back(wanted);
  std::mutex counting;
  size_t done = 0;
  parallel_for(all.size(), core_count(), [&](uint64_t index, int) {
    compile(as_in_page_.compiler(), *all[index].launch, all[index].can_be_opened);
    const std::scoped_lock lock(counting);
    if (listener_) listener_("launches", ++done, all.size());
  });
  cards_for({LaunchConfig{.gpu = as_in_page_.stand_in_profile()}});
  carry_data();
  content_.compiler_version = resources_.compiler().version();
  return std::move(content_);
}

}  // namespace warpscope::page
