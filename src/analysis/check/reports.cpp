#include "analysis/check/reports.h"

#include <algorithm>

#include "analysis/check/wording.h"

namespace warpscope {
namespace {

using Kind = sim::Mistake::Kind;

InvolvedThread involved_thread_of(const sim::Mistake& mistake, const sim::Mistake::Party& party,
                                  Dim3 grid) {
  InvolvedThread involved{.block = grid.index_of(party.block),
                          .thread = party.mark.thread,
                          .line = party.mark.line,
                          .writes = is_write(party.mark.kind),
                          .step = party.mark.step,
                          .ends_run = mistake.kind == Kind::out_of_bounds ||
                                      mistake.kind == Kind::misaligned ||
                                      mistake.kind == Kind::fault};
  if (mistake.space == ptx::Space::shared || mistake.space == ptx::Space::global)
    involved.location = {mistake.space == ptx::Space::shared, mistake.address};
  return involved;
}

bool endangers_gpu(const sim::Mistake& mistake) {
  // What is 0 here can be any address there, or any number of rounds.
  if (mistake.kind == Kind::undefined_value)
    return mistake.use != sim::UndefinedUse::stored && mistake.use != sim::UndefinedUse::printed;
  return mistake.kind != Kind::race && mistake.kind != Kind::uninitialized_read &&
         mistake.kind != Kind::shared_alias;
}

bool is_hang(const sim::Mistake& mistake) {
  return mistake.finding && mistake.finding->kind == FindingKind::hang;
}

bool reads_unwritten_array(const sim::Mistake& mistake) {
  return mistake.kind == Kind::undefined_value &&
         mistake.origin.kind == sim::UndefinedOrigin::Kind::global;
}

/// The optimiser reads variables and shared memory before it knows that it needs them, and merges
/// the paths that lead to barriers. It invents no access to global memory, and no race condition.
bool may_come_from_optimiser(const sim::Mistake& mistake) {
  return mistake.kind != Kind::race && mistake.kind != Kind::not_finite &&
         mistake.kind != Kind::skipped_grid_barrier && !reads_unwritten_array(mistake) &&
         (mistake.kind != Kind::uninitialized_read || mistake.is_only_copied);
}

/// A library may call a functor with values that it then drops, and orders its own accesses in
/// ways of its own. So only what the user's lines do to global memory counts.
bool concerns_users_code(const sim::Mistake& mistake) {
  if (mistake.kind == Kind::not_finite || reads_unwritten_array(mistake))
    return mistake.origin.line != 0;
  return mistake.space == ptx::Space::global && mistake.kind != Kind::undefined_value &&
         std::ranges::any_of(mistake.parties,
                             [](const auto& party) { return party.mark.line != 0; });
}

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
        wording_(compiler, launch, build, loaded, options.names_shared_elements, stop) {}

  void add_races(const std::vector<sim::Mistake>& races, const sim::Checker& checker) {
    const RaceSetting setting{
        .source = launch_.source(),
        .seen = checker.seen_lines(),
        .is_cooperative = loaded_.launch->is_cooperative(),
        .is_of_library = options_.is_of_library,
        .array_of = [&](const sim::Mistake& race) { return wording_.array_of(race); }};
    for (const RaceBug& bug : find_race_bugs(races, setting))
      add_report(bug.example, wording_.finding_of(bug));
  }

  /// Several lines that leave one array at the same end, or read its unset part, are one bug.
  void add_mistakes(std::vector<sim::Mistake> mistakes) {
    std::erase_if(mistakes, [&](const sim::Mistake& mistake) {
      return mistake.is_only_copied && wording_.is_in_structure(mistake);
    });
    while (!mistakes.empty()) {
      sim::Mistake first = std::move(mistakes.front());
      mistakes.erase(mistakes.begin());
      const auto bug = bug_of(first);
      std::set<int> others;
      std::erase_if(mistakes, [&](const sim::Mistake& other) {
        if (!bug || bug_of(other) != bug) return false;
        others.insert(reads_unwritten_array(other) ? other.origin.line
                                                   : other.parties[0].mark.line);
        return true;
      });
      Finding finding = wording_.finding_of(first);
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

  void add_warning(const sim::Mistake& mistake) {
    if (mistake.kind == Kind::deep_stack &&
        static_cast<double>(mistake.array_bytes) <= launch_.host_limits.stack_bytes)
      return;
    // Both of these follow from many other mistakes.
    if (mistake.kind != Kind::deep_stack &&
        std::ranges::any_of(check_result_.reports, [&](const Report& report) {
          return mistake.kind == Kind::not_finite ||
                 report.finding.kind == FindingKind::barrier_divergence;
        }))
      return;
    const auto doubt = doubt_of(mistake);
    if (doubt && mistake.kind == Kind::not_finite) return;
    check_result_.warnings.push_back(report_of(mistake, wording_.finding_of(mistake), doubt));
  }

 private:
  /// The same for the mistakes of one bug; nothing for those that stand alone.
  std::optional<std::tuple<sim::Mistake::Kind, uint64_t, bool>> bug_of(
      const sim::Mistake& mistake) const {
    if (reads_unwritten_array(mistake))
      return std::tuple(mistake.kind, mistake.origin.region, false);
    if (mistake.kind != Kind::out_of_bounds && mistake.kind != Kind::misaligned &&
        mistake.kind != Kind::uninitialized_read)
      return std::nullopt;
    const bool is_before = mistake.space == ptx::Space::global
                               ? sim::offset_in_region(mistake.address) < 0
                               : mistake.offset < 0;
    return std::tuple(mistake.kind, wording_.array_of(mistake), is_before);
  }

  std::optional<Doubt> doubt_of(const sim::Mistake& mistake) const {
    return options_.is_rehearsal ? std::nullopt : doubt_about(mistake, launch_, build_, stop_);
  }

  Report report_of(const sim::Mistake& mistake, Finding finding,
                   const std::optional<Doubt>& doubt) const {
    Report report{
        .finding = as_question(std::move(finding), doubt),
        .endangers_gpu = endangers_gpu(mistake),
        .doubt = doubt,
        .needs_confirmation = !build_.module->is_debug && may_come_from_optimiser(mistake)};
    report.allocation = loaded_.allocation_at(mistake.kind == Kind::out_of_bounds
                                                  ? mistake.address
                                                  : sim::region_address(mistake.origin.region));
    report.stops_kernel = mistake.kind == Kind::out_of_bounds || mistake.kind == Kind::misaligned ||
                          mistake.kind == Kind::fault;
    for (const auto& party : mistake.parties) {
      if (party.mark.line != 0 || mistake.parties.size() == 1)
        report.involved_threads.push_back(involved_thread_of(mistake, party, launch_.grid));
    }
    return report;
  }

  void add_report(const sim::Mistake& mistake, Finding finding) {
    check_result_.reports.push_back(report_of(mistake, std::move(finding), doubt_of(mistake)));
  }

  CheckResult& check_result_;
  const Launch& launch_;
  const Build& build_;
  const LoadedLaunch& loaded_;
  const CheckOptions& options_;
  const std::stop_token& stop_;
  Wording wording_;
};

}  // namespace

void add_reports(CheckResult& check_result, const sim::Checker& checker, Compiler& compiler,
                 const Launch& launch, const Build& build, const LoadedLaunch& loaded,
                 const CheckOptions& options, bool has_skipped_blocks,
                 const std::stop_token& stop) {
  std::vector<sim::Mistake> races;
  std::vector<sim::Mistake> warnings;
  std::vector<sim::Mistake> others;
  for (sim::Mistake& mistake : checker.violations()) {
    // Running out of instructions proves nothing about a launch that is known to end.
    if (is_hang(mistake) && ((loaded.launch->program->blocks_communicate && has_skipped_blocks) ||
                             (launch.is_known_to_end && !options.is_rehearsal))) {
      check_result.is_sample = check_result.is_cut_short = true;
    } else if (options.is_of_library && !concerns_users_code(mistake)) {
      continue;
    } else if (mistake.kind == Kind::race && is_intended(mistake, launch.source())) {
      check_result.has_intended_race = true;
    } else if (mistake.kind == Kind::race) {
      races.push_back(std::move(mistake));
    } else if (mistake.kind == Kind::not_finite || mistake.kind == Kind::partial_barrier ||
               (mistake.kind == Kind::deep_stack && !options.is_rehearsal)) {
      if (!options.is_rehearsal) warnings.push_back(std::move(mistake));
    } else {
      others.push_back(std::move(mistake));
    }
  }
  Reporter reporter(check_result, compiler, launch, build, loaded, options, stop);
  reporter.add_mistakes(std::move(others));
  reporter.add_races(races, checker);
  for (const sim::Mistake& warning : warnings) reporter.add_warning(warning);
  std::ranges::stable_sort(check_result.reports, {},
                           [](const Report& report) { return report.finding.lines; });
}

}  // namespace warpscope
