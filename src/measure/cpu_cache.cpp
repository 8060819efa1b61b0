// Keeps the CPU's measured speed between runs of warpscope. The file has one line each for the
// machine, the date, the two series, and whether the machine was busy.

#include <chrono>
#include <ctime>
#include <optional>

#include "base/error.h"
#include "base/parallel.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "measure/cpu_matmul.h"
#include "platform/files.h"

namespace warpscope {
namespace {

Message machine() {
  return fmt::format("warpscope CPU speed 1: {}, {}", cpu_name(),
                     counted(core_count(), "{} core", "{} cores"));
}

std::string text_of(const std::vector<CpuTime>& times) {
  std::string text;
  for (const CpuTime& time : times) text += fmt::format("{}:{} ", time.side, time.milliseconds);
  return text;
}

std::optional<std::vector<CpuTime>> times_of(std::string_view line) {
  std::vector<CpuTime> times;
  for (const std::string_view pair : split(line, ' ')) {
    if (pair.empty()) continue;
    const auto side = parse_number<uint32_t>(split(pair, ':').front());
    const auto milliseconds = parse_number<double>(split(pair, ':').back());
    if (!side || !milliseconds || *side == 0 || !(*milliseconds > 0 && *milliseconds < 1e9))
      return std::nullopt;
    times.push_back({*side, *milliseconds});
  }
  return times;
}

std::optional<CpuSpeed> remembered(const fs::path& file) {
  const std::string text = read_text(file);
  const auto lines = split(text, '\n');
  if (lines.size() != 6 || lines[0] != machine()) return std::nullopt;
  const std::chrono::minutes life =
      lines[4] == "quiet" ? std::chrono::weeks(1) : std::chrono::minutes(10);
  if (fs::file_time_type::clock::now() - fs::last_write_time(file) > life) return std::nullopt;
  const auto plain = times_of(lines[2]);
  const auto library = times_of(lines[3]);
  if (!plain || plain->empty() || !library) return std::nullopt;
  return CpuSpeed{*plain, *library, core_count(), std::string(lines[1]), lines[4] != "quiet"};
}

/// Whether other programs take the cores away, which makes any measurement too slow.
bool is_machine_busy() {
  constexpr double seconds = 0.1;
  const std::clock_t start = std::clock();
  const Stopwatch watch;
  parallel_for(core_count(), core_count(), [&](uint64_t, int) {
    while (watch.seconds() < seconds) {
    }
  });
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC <
         0.6 * core_count() * watch.seconds();
}

/// A cache that cannot be read or written only costs time.
template <class Work>
bool attempt(Work work) {
  try {
    work();
  } catch (const std::runtime_error&) {
    return false;
  }
  return true;
}

}  // namespace

CpuSpeed measure_cpu(const std::stop_token& stop, const fs::path& file) {
  std::optional<CpuSpeed> speed;
  if (attempt([&] { speed = remembered(file); }) && speed) return *speed;
  const bool was_busy = is_machine_busy();
  speed = measure_cpu_now(stop);
  speed->was_busy = speed->was_busy || was_busy || is_machine_busy();
  attempt([&] {
    fs::create_directories(file.parent_path());
    replace_file(file,
                 {fmt::format("{}\n{}\n{}\n{}\n{}\n", machine(), speed->date, text_of(speed->plain),
                              text_of(speed->library), speed->was_busy ? "busy" : "quiet")});
  });
  return *speed;
}

}  // namespace warpscope
