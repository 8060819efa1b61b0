// Benchmarks of the parts that no command shows on its own. docs/performance.md has the method.

#include <imgui.h>
#include <sys/resource.h>

#include <cmath>

#include "base/hash.h"
#include "base/platform.h"
#include "base/text.h"
#include "experiment/run/emulation.h"
#include "ui/offscreen.h"
#include "ui/window.h"

namespace warpscope::bench {
namespace {

using experiment::Experiment;
using experiment::Scene;
using experiment::Workshop;

Experiment tiled(Workshop& workshop, uint32_t size, uint32_t block) {
  Experiment experiment =
      default_experiment(workshop.kernel("matmul-tiled"), workshop.default_profile());
  experiment.size = {size, size, size};
  experiment.block = {block, block};
  return experiment;
}

ui::Settings showing(const Scene& scene, figure::Page page, bool playing) {
  ui::Settings settings;
  settings.shown.scene = scene;
  settings.shown.layout.page = page;
  settings.playing = playing;
  return settings;
}

std::string summary(std::vector<double> times) {
  std::ranges::sort(times);
  return fmt::format("median {} ms, 99th percentile {} ms, worst {} ms, of {}",
                     rounded(times[times.size() / 2]), rounded(times[times.size() * 99 / 100]),
                     rounded(times.back()), times.size());
}

double milliseconds_of(const std::function<void()>& work) {
  const Stopwatch watch;
  work();
  return watch.milliseconds();
}

double best_of_five(const std::function<void()>& work) {
  double best = INFINITY;
  for (int run = 0; run < 5; ++run) best = std::min(best, milliseconds_of(work));
  return best;
}

void emulator(Workshop& workshop) {
  Experiment experiment = tiled(workshop, 512, 16);
  const auto arrays = make_arrays(*make_plan(experiment), {});
  const double native =
      best_of_five([&] { plain_product(*arrays[0], *arrays[1], *arrays[2], core_count()); });
  fmt::print("scalar loop, 512³, {}: {} ms\n", counted(core_count(), "core"), rounded(native));
  for (const char* const name : {"matmul-tiled", "matmul-naive"}) {
    experiment.kernel = workshop.kernel(name);
    const double emulated =
        best_of_five([&] { emulate(workshop.builder(), make_plan(experiment), {}, {}); });
    fmt::print("{} emulated, counted and verified: {} ms, {} times the loop\n", name,
               rounded(emulated), rounded(emulated / native));
  }
}

/// From the change of block until the tiles can be drawn, with the window's other jobs running.
void tiles(Workshop& workshop) {
  for (const uint32_t size : {64U, 4096U}) {
    // A workshop of its own has compiled nothing yet.
    Workshop fresh(workshop.data_folder(), config_folder());
    std::optional<experiment::Session> opened;
    const auto show = [&](uint32_t block) {
      const Scene scene{.experiment = tiled(fresh, size, block), .timed_size = {2048, 2048, 2048}};
      const double spent = milliseconds_of([&] {
        opened->show(scene, figure::Layout{}.needs());
        while (!opened->update().study.is_current)
          std::this_thread::sleep_for(std::chrono::microseconds(300));
      });
      std::this_thread::sleep_for(std::chrono::milliseconds(400));
      return spent;
    };
    for (const std::string_view state :
         {"a new block", "a block shown before", "a block that is only compiled"}) {
      if (state != "a block shown before") {
        opened.emplace(fresh, experiment::Session::Options{.is_live = true});
        show(3);  // a session's first scene is a start, not a change
      }
      std::vector<double> times;
      for (const uint32_t block : {2U, 4U, 5U, 8U, 12U, 16U, 20U, 24U, 28U, 32U})
        times.push_back(show(block));
      fmt::print("new tiles at size {}, {}: {}\n", size, state, summary(times));
    }
  }
}

void stepping(Workshop& workshop) {
  experiment::Session session(workshop, {});
  Scene scene{.experiment = tiled(workshop, 4096, 32),
              .timed_size = {64, 64, 64},
              .backend = experiment::Backend::emulator,
              .as_written = true};
  constexpr experiment::NeedSet needs = experiment::needs_study | experiment::needs_inspection;
  session.show(scene, needs);
  const sim::Timeline& timeline = session.finish().study.value->timeline;
  const auto timed = [&](const std::function<void()>& move) {
    return milliseconds_of([&] {
      move();
      session.show(scene, needs);
      session.update();
    });
  };
  std::vector<double> jumps;
  std::vector<double> steps;
  for (uint64_t trial = 0; trial < 400; ++trial) {
    scene.stride = static_cast<sim::Stride>(trial % 4);
    scene.steps_one_warp = trial / 4 % 2 == 0;
    jumps.push_back(timed([&] { jump(scene, timeline, random_bits(trial) % timeline.length()); }));
    for (const auto direction : {sim::Direction::backward, sim::Direction::forward})
      steps.push_back(timed([&] { step(scene, timeline, direction); }));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print(
      "32×32 block, K = 4096, as written: {} instructions\njump: {}\nstep: {}\npeak memory of the "
      "process: {}\n",
      grouped(timeline.length()), summary(jumps), summary(steps),
      bytes_text(1024.0 * usage.ru_maxrss));
}

/// From a file being saved to its new trace and result, as the window's desk sees them.
void reload(Workshop& workshop) {
  const figure::Fonts fonts(workshop.data_folder() / "fonts");
  const std::string source = workshop.kernel("matmul-tiled")->source;
  const fs::path file = write_new_file(fs::temp_directory_path() / "reload.cu", source);
  ui::Desk desk(workshop, fonts,
                showing({.experiment = tiled(workshop, 64, 16),
                         .timed_size = {64, 64, 64},
                         .backend = experiment::Backend::emulator},
                        figure::Page::overview, false),
                {});
  desk.open(file);
  std::vector<double> times;
  for (int version = 0; version <= 20; ++version) {
    const std::string text = fmt::format("{}// {}\n", source, version);
    const experiment::Exhibit& exhibit = desk.exhibit();
    const double spent = milliseconds_of([&] {
      replace_file(file, {text});
      for (; exhibit.plan->kernel().source != text || !exhibit.study.is_current ||
             !exhibit.outcome.is_current || !exhibit.outcome.value->is_finished();
           desk.advance(0))
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
    if (version > 0) times.push_back(spent);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
  }
  fs::remove(file);
  fmt::print("from saving to the new picture: {}\n", summary(times));
}

/// The window's own frames: in a real window if there is a display, else off screen.
void time_frames(Workshop& workshop, const ui::Settings& settings,
                 const std::function<bool(const experiment::Exhibit&)>& is_ready) {
  constexpr double seconds = 5;
  constexpr double frame_ms = 1000.0 / 60;
  std::vector<double> times;
  std::optional<Stopwatch> total;
  Stopwatch frame;
  const auto after_frame = [&](ui::App& app) {
    ui::finish_drawing();
    const double spent = frame.milliseconds();
    const experiment::Exhibit& exhibit = app.desk().exhibit();
    if (total) times.push_back(spent);
    if (!total && is_ready(exhibit)) total.emplace();
    if (!app.desk().notice().text.empty()) throw Error(app.desk().notice().text);
    if (total && total->seconds() > seconds) {
      fmt::print("  {}{}{}\n  frames: {}\n", ui::renderer_name(),
                 exhibit.texture_route.empty() ? "" : "; ", exhibit.texture_route, summary(times));
      if (exhibit.device && !exhibit.speeds.entries().empty())
        fmt::print("  meanwhile {} GFLOPS\n",
                   rounded(exhibit.speeds.entries().back().speed->gflops()));
      return false;
    }
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(frame_ms - spent));
    frame = {};
    return true;
  };
  if (environment_variable("DISPLAY"))
    return ui::run_window(workshop, settings, std::pair(1920, 1080), after_frame);
  const ui::Offscreen context(1920, 1080);
  ui::App app(workshop, settings, {});
  ImGui::GetIO().DisplaySize = {1920, 1080};
  do {
    app.frame();
  } while (after_frame(app));
}

void frames(Workshop& workshop) {
  const bool has_gpu = !workshop.devices().usable.empty();
  fmt::print("overview, playing, size {}:\n", has_gpu ? 4096 : 64);
  time_frames(workshop,
              showing({.experiment = tiled(workshop, has_gpu ? 4096 : 64, 16), .sizes_tied = true},
                      figure::Page::overview, true),
              [&](const experiment::Exhibit& exhibit) {
                return exhibit.outcome.is_current && exhibit.outcome.value->is_finished() &&
                       (!has_gpu || exhibit.speeds.entries().back().speed);
              });
  fmt::print("chip, playing a timeline of a million blocks:\n");
  time_frames(workshop,
              showing({.experiment = tiled(workshop, 64, 4), .timed_size = {4096, 4096, 256}},
                      figure::Page::chip, true),
              [](const experiment::Exhibit& exhibit) {
                return exhibit.schedule.is_current && exhibit.transfer.is_current && exhibit.cpu;
              });
}

}  // namespace
}  // namespace warpscope::bench

int main(int count, char** words) try {
  using namespace warpscope;
  const std::map<std::string, void (*)(experiment::Workshop&)> parts{{"emulator", bench::emulator},
                                                                     {"tiles", bench::tiles},
                                                                     {"stepping", bench::stepping},
                                                                     {"reload", bench::reload},
                                                                     {"frames", bench::frames}};
  if (count != 2 || !parts.contains(words[1]))
    fail("usage: warpscope-bench emulator|tiles|stepping|reload|frames");
  experiment::Workshop workshop(find_data_folder(), config_folder());
  parts.at(words[1])(workshop);
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 2;
}
