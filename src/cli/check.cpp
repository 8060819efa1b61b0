#include "analysis/check/check.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/launch_options.h"
#include "cli/waiting_line.h"

namespace warpscope::cli {
namespace {

void print_as_json(const ResolvedLaunch& launch, const Checkup& checkup) {
  Json json = launch_json(launch.config, launch, false);
  json["blocks_checked"] = checkup.blocks_checked;
  if (checkup.budget != 0) json["budget"] = checkup.budget;
  json["findings"] = Json::array();
  for (const Report& report : checkup.reports)
    json["findings"].push_back(finding_json(report.finding));
  for (const Report& warning : checkup.warnings)
    json["warnings"].push_back(finding_json(warning.finding));
  print_json(json);
}

/// Each finding starts as a compiler's message does, so that editors can jump to it.
void print_as_text(const ResolvedLaunch& launch, const Checkup& checkup) {
  const std::string file = launch.module.file.string();
  const auto source = split(launch.source(), '\n');
  const auto print = [&](const Finding& finding, std::string_view label) {
    const std::string place =
        finding.lines.empty() ? file : fmt::format("{}:{}", file, finding.lines.front());
    fmt::print("{}: {}{}: {}\n", place, label, finding.guessed ? " (guessed)" : "",
               finding.message);
    for (const int line : finding.lines) {
      if (line >= 1 && line <= std::ssize(source))
        fmt::print("{:>5} | {}\n", line, source[line - 1]);
    }
  };
  for (const Report& report : checkup.reports)
    print(report.finding, name_of(report.finding.kind).english());
  for (const Report& warning : checkup.warnings) print(warning.finding, "warning");
  if (checkup.has_intended_race) fmt::print("{}\n", intended_race_note());
  fmt::print("{}: {} in {} of {}.\n", launch.description(),
             checkup.reports.empty() ? verbatim("no findings")
                                     : counted(checkup.reports.size(), "{} finding", "{} findings"),
             grouped(checkup.blocks_checked),
             counted(launch.grid.volume(), "{} block", "{} blocks"));
}

/// A scaled-down launch lacks most of the file's blocks, and one of those may take a path of its
/// own.
void add_findings_of_stated_launch(Checkup& checkup, Resources& resources,
                                   const RecordedLaunch& scaled) {
  const std::optional<RecordedLaunch> stated = unscaled(scaled);
  if (!stated || !checkup.reports.empty()) return;
  checkup.reports =
      check(resources.compiler(), std::make_shared<const RecordedLaunch>(*stated),
            {.most_instructions = instructions_for_a_quick_check / 10}, resources.closing())
          .reports;
  for (Report& report : checkup.reports)
    report.finding.message =
        compose("{} {}", tr("In the file's own grid of {} blocks.", extent_text(stated->grid)),
                report.finding.message);
}

}  // namespace

int check_kernel(Resources& resources, const Options& options) {
  std::optional<WaitingLine> waiting(resources.compiler());
  const auto launch = resolve(config_of(resources, options));
  Checkup checkup =
      check(resources.compiler(), launch, {.listener = waiting->listener()}, resources.closing());
  add_findings_of_stated_launch(checkup, resources, *launch);
  waiting.reset();
  options.json ? print_as_json(*launch, checkup) : print_as_text(*launch, checkup);
  return checkup.reports.empty() ? success : found_mistake;
}

}  // namespace warpscope::cli
