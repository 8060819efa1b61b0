// Benchmarks of the parts that no command shows on its own. docs/performance.md has the method.

#include <imgui.h>
#include <sys/resource.h>

#include <cmath>

#include "analysis/emulation.h"
#include "base/hash.h"
#include "base/text.h"
#include "cuda/gpus.h"
#include "cuda/nvrtc.h"
#include "platform/system.h"
#include "scene/moves.h"
#include "ui/offscreen.h"
#include "ui/window.h"

namespace warpscope::bench {
namespace {

LaunchConfig tiled(Resources& resources, uint32_t size, uint32_t block) {
  LaunchConfig config =
      default_config(resources.kernels().find("matmul-tiled"), resources.default_profile());
  config.set_size({size, size, size});
  config.block = {block, block};
  return config;
}

Settings showing(const Scene& scene, Page page, bool playing) {
  Settings settings;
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

void emulator(Resources& resources) {
  LaunchConfig config = tiled(resources, 512, 16);
  const auto arrays = make_arrays(*make_launch(config), {});
  const double native =
      best_of_five([&] { plain_matmul(*arrays[0], *arrays[1], *arrays[2], core_count()); });
  fmt::print("scalar loop, 512³, {}: {} ms\n", counted(core_count(), "{} core", "{} cores"),
             rounded(native));
  for (const char* const name : {"matmul-tiled", "matmul-naive"}) {
    const Size size = config.size();
    config.source = default_config(resources.kernels().find(name), config.gpu).source;
    config.set_size(size);
    const double emulated = best_of_five(
        [&] { warpscope::emulate(resources.compiler(), make_launch(config), {}, {}); });
    fmt::print("{} emulated, counted and verified: {} ms, {} times the loop\n", name,
               rounded(emulated), rounded(emulated / native));
  }
}

/// From the change of block until the tiles can be drawn, with the window's other jobs running.
void tiles(Resources& resources) {
  for (const uint32_t size : {64U, 4096U}) {
    // Resources of its own have compiled nothing yet.
    Resources fresh(resources.data_folder(), config_folder(), cuda::make_toolchain(),
                    cuda::make_gpus());
    std::optional<Session> opened;
    const auto show = [&](uint32_t block) {
      const Scene scene{.config = tiled(fresh, size, block), .timed_size = {2048, 2048, 2048}};
      const double spent = milliseconds_of([&] {
        opened->show(scene, needs_of(Layout{}));
        while (!opened->update().analysis.is_current)
          std::this_thread::sleep_for(std::chrono::microseconds(300));
      });
      std::this_thread::sleep_for(std::chrono::milliseconds(400));
      return spent;
    };
    for (const std::string_view state :
         {"a new block", "a block shown before", "a block that is only compiled"}) {
      if (state != "a block shown before") {
        opened.emplace(fresh, Session::Options{.is_live = true});
        show(3);  // a session's first scene is a start, not a change
      }
      std::vector<double> times;
      for (const uint32_t block : {2U, 4U, 5U, 8U, 12U, 16U, 20U, 24U, 28U, 32U})
        times.push_back(show(block));
      fmt::print("new tiles at size {}, {}: {}\n", size, state, summary(times));
    }
  }
}

/// From the change of block until its predicted speed can be drawn, with the window's other jobs
/// running. The H100 has recordings of these blocks, so the card is an A100.
void slider(Resources& resources) {
  Session session(resources, {.is_live = true});
  std::vector<double> times;
  for (const uint32_t block : {3U, 2U, 4U, 5U, 8U, 12U, 16U, 20U, 24U, 28U, 32U}) {
    Scene scene{.config = tiled(resources, 64, block),
                .timed_size = {4096, 4096, 4096},
                .backend = Backend::emulator};
    scene.config.gpu = resources.profile("a100");
    times.push_back(milliseconds_of([&] {
      session.show(scene, needs_of(Layout{}));
      while (!session.update().speed.is_current)
        std::this_thread::sleep_for(std::chrono::microseconds(300));
    }));
    if (times.size() == 1) session.finish();
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
  }
  times.erase(times.begin());  // a session's first scene is a start, not a change
  fmt::print("a new block's speed at size 4096: {}\n", summary(times));
}

void stepping(Resources& resources) {
  Session session(resources, {});
  Scene scene{.config = tiled(resources, 4096, 32),
              .timed_size = {64, 64, 64},
              .backend = Backend::emulator,
              .as_written = true};
  constexpr NeedSet needs = needs_analysis | needs_inspection;
  session.show(scene, needs);
  const sim::BlockTrace& trace = session.finish().analysis.value->trace;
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
    jumps.push_back(timed([&] { jump(scene, trace, random_bits(trial) % trace.length()); }));
    for (const auto direction : {sim::Direction::backward, sim::Direction::forward})
      steps.push_back(timed([&] { step(scene, trace, direction); }));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print(
      "32×32 block, K = 4096, as written: {} instructions\njump: {}\nstep: {}\npeak memory of the "
      "process: {}\n",
      grouped(trace.length()), summary(jumps), summary(steps),
      bytes_text(1024.0 * usage.ru_maxrss));
}

/// From a file being saved to its new trace and result, as the app sees them.
void reload(Resources& resources) {
  const Fonts fonts(resources.data_folder() / "fonts");
  const std::string source = resources.kernels().find("matmul-tiled")->text.text();
  const fs::path file = write_new_file(fs::temp_directory_path() / "reload.cu", source);
  AppState app(resources, fonts,
               showing({.config = tiled(resources, 64, 16),
                        .timed_size = {64, 64, 64},
                        .backend = Backend::emulator},
                       Page::overview, false),
               {});
  open_file(app, file);
  std::vector<double> times;
  for (int version = 0; version <= 20; ++version) {
    const std::string text = fmt::format("{}// {}\n", source, version);
    const Results& results = app.results();
    const double spent = milliseconds_of([&] {
      replace_file(file, {text});
      for (; results.launch->source() != text || !results.analysis.is_current ||
             !results.outcome.is_current || !results.outcome.value->is_finished();
           app.advance(0))
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
    if (version > 0) times.push_back(spent);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
  }
  fs::remove(file);
  fmt::print("from saving to the new picture: {}\n", summary(times));
}

/// The window's own frames: in a real window if there is a display, else off screen.
void time_frames(Resources& resources, const Settings& settings,
                 const std::function<bool(const Results&)>& is_ready) {
  constexpr double seconds = 5;
  constexpr double frame_ms = 1000.0 / 60;
  std::vector<double> times;
  std::optional<Stopwatch> total;
  Stopwatch frame;
  const auto after_frame = [&](ui::WindowContent& app) {
    ui::finish_drawing();
    const double spent = frame.milliseconds();
    const Results& results = app.state().results();
    if (total) times.push_back(spent);
    if (!total && is_ready(results)) total.emplace();
    if (!app.state().notice().text.empty()) throw Error(app.state().notice().text);
    if (total && total->seconds() > seconds) {
      fmt::print("  {}{}{}\n  frames: {}\n", ui::renderer_name(),
                 results.texture_route.empty() ? "" : "; ", results.texture_route, summary(times));
      if (results.device && !results.speeds.entries().empty() &&
          results.speeds.entries().back().speed)
        fmt::print("  meanwhile {} {}\n", rounded(results.speeds.entries().back().speed->rate()),
                   rate_unit(*results.launch));
      return false;
    }
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(frame_ms - spent));
    frame = {};
    return true;
  };
  if (environment_variable("DISPLAY"))
    return ui::run_window(resources, settings, std::pair(1920, 1080), after_frame);
  const ui::Offscreen context(1920, 1080);
  ui::WindowContent app(resources, settings, {});
  ImGui::GetIO().DisplaySize = {1920, 1080};
  do {
    app.frame();
  } while (after_frame(app));
}

void frames(Resources& resources) {
  const bool has_gpu = !resources.devices().usable.empty();
  fmt::print("overview, playing, size {}:\n", has_gpu ? 4096 : 64);
  time_frames(resources,
              showing({.config = tiled(resources, has_gpu ? 4096 : 64, 16), .sizes_tied = true},
                      Page::overview, true),
              [&](const Results& results) {
                return results.outcome.is_current && results.outcome.value->is_finished() &&
                       (!has_gpu || results.speeds.entries().back().speed);
              });
  fmt::print("overview, playing the flow of a scan in 1024 threads:\n");
  LaunchConfig scan = default_config(resources.kernels().find("scan"), resources.profile("h100"));
  scan.block = {1024};
  time_frames(
      resources,
      showing({.config = scan, .timed_size = scan.default_timed_size()}, Page::overview, true),
      [](const Results& results) { return results.flow.is_current; });
  fmt::print("overview, playing with 2048 cells on their way:\n");
  time_frames(resources,
              showing({.config = tiled(resources, 256, 32), .timed_size = {2048, 2048, 2048}},
                      Page::overview, true),
              [](const Results& results) {
                return results.outcome.is_current && results.outcome.value->is_finished();
              });
  fmt::print("chip, playing a timeline of a million blocks:\n");
  time_frames(resources,
              showing({.config = tiled(resources, 64, 4), .timed_size = {4096, 4096, 256}},
                      Page::chip, true),
              [](const Results& results) {
                return results.schedule.is_current && results.transfer.is_current &&
                       results.cpu.value;
              });
}

}  // namespace
}  // namespace warpscope::bench

int main(int count, char** words) try {
  using namespace warpscope;
  const std::map<std::string, void (*)(Resources&)> parts{
      {"emulator", bench::emulator}, {"tiles", bench::tiles},   {"slider", bench::slider},
      {"stepping", bench::stepping}, {"reload", bench::reload}, {"frames", bench::frames}};
  if (count != 2 || !parts.contains(words[1]))
    fail("usage: warpscope-bench emulator|tiles|slider|stepping|reload|frames");
  Resources resources(find_data_folder(), config_folder(), cuda::make_toolchain(),
                      cuda::make_gpus());
  parts.at(words[1])(resources);
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 2;
}
