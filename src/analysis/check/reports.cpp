#include "analysis/check/reports.h"

#include <algorithm>

#include "analysis/check/finding_writer.h"
#include "ptx/parser.h"

namespace warpscope {
namespace {

using Kind = sim::Violation::Kind;

InvolvedThread involved_thread_of(const sim::Violation& violation,
                                  const sim::Violation::Party& party, Dim3 grid) {
  InvolvedThread involved{.block = grid.index_of(party.block),
                          .thread = party.mark.thread,
                          .line = party.mark.line,
                          .writes = is_write(party.mark.kind),
                          .step = party.mark.step,
                          .ends_run = violation.kind == Kind::out_of_bounds ||
                                      violation.kind == Kind::misaligned ||
                                      violation.kind == Kind::fault};
  if (violation.space == ptx::Space::shared || violation.space == ptx::Space::global)
    involved.location = {violation.space == ptx::Space::shared, violation.address};
  return involved;
}

bool endangers_gpu(const sim::Violation& violation) {
  // An undefined value is 0 in the emulator, but on a GPU it can be any address or any number of
  // iterations.
  if (violation.kind == Kind::undefined_value)
    return violation.use != sim::UndefinedUse::stored &&
           violation.use != sim::UndefinedUse::printed;
  return violation.kind != Kind::race && violation.kind != Kind::uninitialized_read &&
         violation.kind != Kind::shared_alias;
}

bool is_hang(const sim::Violation& violation) {
  return violation.finding && violation.finding->kind == FindingKind::hang;
}

bool reads_unwritten_array(const sim::Violation& violation) {
  return violation.kind == Kind::undefined_value &&
         violation.origin.kind == sim::UndefinedOrigin::Kind::global;
}

/// Returns whether the optimizer may have caused a violation. It reads variables and shared memory
/// speculatively, and merges the paths that lead to barriers. It never invents an access to global
/// memory or a race condition.
bool may_come_from_optimiser(const sim::Violation& violation) {
  return violation.kind != Kind::race && violation.kind != Kind::not_finite &&
         violation.kind != Kind::skipped_grid_barrier && !reads_unwritten_array(violation) &&
         (violation.kind != Kind::uninitialized_read || violation.is_only_copied);
}

/// Returns whether a violation in a library's kernel is the user's. A library may call a functor
/// with values that it then discards, and synchronizes its accesses in its own ways. So only what
/// the user's lines do to global memory counts.
bool concerns_users_code(const sim::Violation& violation) {
  if (violation.kind == Kind::not_finite || reads_unwritten_array(violation))
    return violation.origin.line != 0;
  return violation.space == ptx::Space::global && violation.kind != Kind::undefined_value &&
         std::ranges::any_of(violation.parties,
                             [](const auto& party) { return party.mark.line != 0; });
}

/// Groups violations into bugs, and adds a report on each bug to a CheckResult.
class Reporter {
 public:
  Reporter(CheckResult& check_result, Compiler& compiler, const Launch& launch, const Build& build,
           const LoadedLaunch& loaded, const CheckOptions& options, const std::stop_token& stop)
      : check_result_(check_result),
        launch_(launch),
        build_(build),
        loaded_(loaded),
        options_(options),
        stop_(stop),
        writer_(compiler, launch, build, loaded, options.names_shared_elements, stop) {}

  void add_races(const std::vector<sim::Violation>& races, const sim::Checker& checker) {
    const RaceContext context{
        .source =
            ptx::is_ptx_file(launch_.code.file.native()) ? std::string_view() : launch_.source(),
        .seen = checker.seen_lines(),
        .is_cooperative = loaded_.launch->is_cooperative(),
        .is_of_library = options_.is_of_library,
        .array_of = [&](const sim::Violation& race) { return writer_.array_of(race); }};
    for (const RaceBug& bug : find_race_bugs(races, context))
      add_report(bug.example, writer_.finding_of(bug));
  }

  /// Reports all violations other than race conditions. Several lines that overrun one array at the
  /// same end, or that read its uninitialized part, count as one bug.
  void add_violations(std::vector<sim::Violation> violations) {
    std::erase_if(violations, [&](const sim::Violation& violation) {
      return violation.is_only_copied && writer_.is_in_structure(violation);
    });
    while (!violations.empty()) {
      sim::Violation first = std::move(violations.front());
      violations.erase(violations.begin());
      const auto bug = bug_of(first);
      std::set<int> others;
      std::erase_if(violations, [&](const sim::Violation& other) {
        if (!bug || bug_of(other) != bug) return false;
        others.insert(reads_unwritten_array(other) ? other.origin.line
                                                   : other.parties[0].mark.line);
        return true;
      });
      Finding finding = writer_.finding_of(first);
      for (const int line : finding.lines) others.erase(line);
      others.erase(0);
      if (!others.empty()) {
        finding.message += " " + also_on(others);
        std::ranges::copy(others, std::back_inserter(finding.lines));
        std::ranges::sort(finding.lines);
      }
      add_report(first, std::move(finding));
    }
  }

  void add_warning(const sim::Violation& violation) {
    if (violation.kind == Kind::deep_stack &&
        static_cast<double>(violation.array_bytes) <= launch_.host_limits.stack_bytes)
      return;
    // Non-finite values and partial barriers are often consequences of a bug that is already
    // reported.
    if (violation.kind != Kind::deep_stack &&
        std::ranges::any_of(check_result_.reports, [&](const Report& report) {
          return violation.kind == Kind::not_finite ||
                 report.finding.kind == FindingKind::barrier_divergence;
        }))
      return;
    const auto caveat = caveat_for(violation);
    if (caveat && violation.kind == Kind::not_finite) return;
    check_result_.warnings.push_back(report_of(violation, writer_.finding_of(violation), caveat));
  }

 private:
  /// Returns a key that is the same for all violations of one bug, or nothing for a violation that
  /// is reported by itself.
  std::optional<std::tuple<sim::Violation::Kind, uint64_t, bool>> bug_of(
      const sim::Violation& violation) const {
    if (reads_unwritten_array(violation))
      return std::tuple(violation.kind, violation.origin.region, false);
    if (violation.kind != Kind::out_of_bounds && violation.kind != Kind::misaligned &&
        violation.kind != Kind::uninitialized_read)
      return std::nullopt;
    const bool is_before = violation.space == ptx::Space::global
                               ? sim::offset_in_region(violation.address) < 0
                               : violation.offset < 0;
    return std::tuple(violation.kind, writer_.array_of(violation), is_before);
  }

  std::optional<GuessCaveat> caveat_for(const sim::Violation& violation) const {
    return options_.is_trial_run ? std::nullopt
                                 : guess_caveat_for(violation, launch_, build_, stop_);
  }

  Report report_of(const sim::Violation& violation, Finding finding,
                   const std::optional<GuessCaveat>& caveat) const {
    Report report{
        .finding = as_question(std::move(finding), caveat),
        .endangers_gpu = endangers_gpu(violation),
        .caveat = caveat,
        .needs_confirmation = !build_.module->is_debug && may_come_from_optimiser(violation)};
    report.allocation = loaded_.allocation_at(violation.kind == Kind::out_of_bounds
                                                  ? violation.address
                                                  : sim::region_address(violation.origin.region));
    report.stops_kernel = violation.kind == Kind::out_of_bounds ||
                          violation.kind == Kind::misaligned || violation.kind == Kind::fault;
    for (const auto& party : violation.parties) {
      if (party.mark.line != 0 || violation.parties.size() == 1)
        report.involved_threads.push_back(involved_thread_of(violation, party, launch_.grid));
    }
    return report;
  }

  void add_report(const sim::Violation& violation, Finding finding) {
    check_result_.reports.push_back(
        report_of(violation, std::move(finding), caveat_for(violation)));
  }

  CheckResult& check_result_;
  const Launch& launch_;
  const Build& build_;
  const LoadedLaunch& loaded_;
  const CheckOptions& options_;
  const std::stop_token& stop_;
  FindingWriter writer_;
};

}  // namespace

void add_reports(CheckResult& check_result, const sim::Checker& checker, Compiler& compiler,
                 const Launch& launch, const Build& build, const LoadedLaunch& loaded,
                 const CheckOptions& options, bool has_skipped_blocks,
                 const std::stop_token& stop) {
  std::vector<sim::Violation> races;
  std::vector<sim::Violation> warnings;
  std::vector<sim::Violation> others;
  for (sim::Violation& violation : checker.violations()) {
    // Running out of instructions proves nothing about a launch that is known to end.
    if (is_hang(violation) && ((loaded.launch->program->blocks_communicate && has_skipped_blocks) ||
                               (launch.is_known_to_end && !options.is_trial_run))) {
      check_result.is_sample = check_result.is_cut_short = true;
    } else if (options.is_of_library && !concerns_users_code(violation)) {
      continue;
    } else if (violation.kind == Kind::race && is_intended(violation, launch.source())) {
      check_result.has_intended_race = true;
    } else if (violation.kind == Kind::race) {
      races.push_back(std::move(violation));
    } else if (violation.kind == Kind::not_finite || violation.kind == Kind::partial_barrier ||
               (violation.kind == Kind::deep_stack && !options.is_trial_run)) {
      if (!options.is_trial_run) warnings.push_back(std::move(violation));
    } else {
      others.push_back(std::move(violation));
    }
  }
  Reporter reporter(check_result, compiler, launch, build, loaded, options, stop);
  reporter.add_violations(std::move(others));
  reporter.add_races(races, checker);
  for (const sim::Violation& warning : warnings) reporter.add_warning(warning);
  std::ranges::stable_sort(check_result.reports, {},
                           [](const Report& report) { return report.finding.lines; });
}

}  // namespace warpscope
