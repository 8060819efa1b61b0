#include "cli/recording_run.h"

#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "cli/reports.h"
#include "measure/desktop/remote.h"

namespace warpscope::cli {

void RecordingRun::add(const Recording& part) {
  recording_.add(part);
  if (!options_.stream) return;
  fmt::print("{}\n", recording_line(part));
  std::fflush(stdout);
}

void RecordingRun::fetch(std::vector<std::string> command, const std::stop_token& stop) {
  command.insert(command.begin(), options_.remote_program);
  command.insert(command.end(),
                 {"--stream", "--device", std::to_string(options_.scene.settings().device)});
  if (options_.scene.has("size"))
    command.insert(command.end(), {"--size", *options_.scene.text("size")});
  if (options_.scene.has("block"))
    command.insert(command.end(), {"--block", *options_.scene.text("block")});
  if (options_.all) command.emplace_back("--all");
  Progress progress;
  const auto take = [&](const Recording& part) {
    add(part);
    progress.show("Launches measured on " + options_.on, recording_.launches_added(), 0);
  };
  measure_remotely(options_.on, command, take, stop);
}

void RecordingRun::keep_through(const std::function<void()>& work) {
  std::string problem;
  try {
    work();
  } catch (const Cancelled&) {
    problem = "Interrupted.";
  } catch (const Error& error) {
    if (recording_.launches_added() == 0) throw;
    problem = trim(error.what());
  }
  recording_.save();
  if (problem.empty()) return;
  if (options_.output.empty() || recording_.launches_added() == 0) throw Error(problem);
  fail("{}\n{} keeps the {} measured so far.", problem, options_.output,
       counted(recording_.launches_added(), "{} launch", "{} launches"));
}

}  // namespace warpscope::cli
