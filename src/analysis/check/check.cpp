#include "analysis/check/check.h"

#include <algorithm>
#include <set>

#include "analysis/check/reports.h"
#include "analysis/check/sampling.h"
#include "analysis/check/source_hints.h"
#include "analysis/emulation.h"
#include "base/text.h"
#include "launch/limits.h"
#include "platform/system.h"
#include "sim/check/checker.h"

namespace warpscope {
namespace {

/// One check of a launch. It starts again whenever its checker has missed reads.
class GridCheck {
 public:
  GridCheck(Compiler& compiler, const RecordedLaunch& launch, const CheckOptions& options,
            const std::stop_token& stop)
      : compiler_(compiler), launch_(launch), options_(options), stop_(stop) {}

  Checkup run() {
    for (;;) {
      try {
        return attempt();
      } catch (const sim::Checker::ReadsWereMissed& missed) {
        mixed_buffers_.insert(missed.region);
      }
    }
  }

  /// Whether a block has taken a path that a sample cannot judge, as it depends on all other blocks
  /// or may race with any of them.
  bool needs_all_blocks() const { return needs_all_blocks_; }
  bool has_surveyed() const { return survey_ && survey_->is_complete; }
  uint64_t surveyed_instructions() const { return survey_ ? survey_->instructions : 0; }

 private:
  uint64_t work_left() const { return options_.work_limit - std::min(options_.work_limit, work_); }

  Checkup attempt() {
    // Larger arrays are generated on demand where only a sample of the blocks may run.
    constexpr uint64_t most_bytes_made_for_a_sample = 64 << 20;
    const auto build = compiler_.build(launch_, options_.code, stop_);
    check_compiled_launch(launch_, *build, build->program()->static_shared_bytes);
    const bool may_sample = options_.most_instructions != UINT64_MAX;
    const uint64_t work_of_copy = launch_.array_bytes() / bytes_copied_for_a_unit_of_work;
    const bool is_virtual = may_sample && (launch_.array_bytes() > most_bytes_made_for_a_sample ||
                                           work_of_copy > work_left() / 8);
    free_bytes_ = available_memory();
    if (!may_sample) check_emulated_grid(launch_);
    if (!is_virtual) check_fits(launch_, free_bytes_, tr("this computer's"));
    const auto arrays =
        is_virtual ? std::vector<std::shared_ptr<Array>>() : make_arrays(launch_, stop_);
    LoadedLaunch loaded = load_launch(launch_, *build, is_virtual ? nullptr : &arrays);
    work_ += (is_virtual ? 0 : work_of_copy) + work_of_an_op * loaded.launch->program->ops.size();

    sim::Checker checker(*loaded.launch, loaded.device, mixed_buffers_, hints_for(launch_, *build),
                         work_left());
    Checkup checkup{.budget = loaded.launch->budget()};
    has_skipped_blocks_ = false;
    try {
      if (loaded.launch->is_cooperative()) {
        checker.check_cooperative_grid(stop_);
        checkup.blocks_checked = launch_.grid.volume();
      } else {
        check_blocks(checker, loaded.launch->program->blocks_communicate, checkup);
      }
    } catch (const sim::Checker::ReadsWereMissed&) {
      work_ += checker.work();
      throw;
    }
    checkup.work = work_ + checker.work();
    checkup.is_cut_short = checker.has_reached_limit();
    checkup.is_sample = checkup.is_sample || checkup.is_cut_short;
    checkup.printed = checker.printed().substr(0, sim::most_printed_bytes / 4);
    add_reports(checkup, checker, compiler_, launch_, *build, loaded, options_, has_skipped_blocks_,
                stop_);
    return checkup;
  }

  /// The blocks of a grid of which only about `count` can be checked.
  std::vector<uint64_t> choose_sample(uint64_t count, bool blocks_communicate) {
    if (!survey_ && options_.surveyed_instructions > 0 && !launch_.module.is_trusted) {
      survey_ = survey_paths(launch_, *compiler_.build(launch_, Output::optimised_ptx, stop_),
                             options_.surveyed_instructions, stop_);
    }
    std::vector<uint64_t> unusual = options_.wanted_blocks;
    if (survey_) {
      const auto usual = sample_of_blocks(launch_.grid, count, blocks_communicate, {});
      const std::span found(survey_->unusual_blocks);
      needs_all_blocks_ =
          std::ranges::any_of(found.first(survey_->new_decisions), [&](uint64_t block) {
            return blocks_communicate || !std::ranges::binary_search(usual, block);
          });
      // Each comes with up to four neighbours.
      std::ranges::copy(found.first(std::min<uint64_t>(found.size(), count / 5 + 2)),
                        std::back_inserter(unusual));
    }
    return sample_of_blocks(launch_.grid, count, blocks_communicate, unusual);
  }

  void check_blocks(sim::Checker& checker, bool blocks_communicate, Checkup& checkup) {
    const uint64_t total = launch_.grid.volume();
    bool goes_on = checker.check_block(0, stop_);
    checkup.blocks_checked = 1;
    uint64_t count =
        std::clamp<uint64_t>(options_.most_instructions / std::max<uint64_t>(checker.work(), 1),
                             std::min<uint64_t>(total, 2), total);
    std::vector<uint64_t> sample;
    if (count < total && goes_on) {
      sample = choose_sample(count, blocks_communicate);
      count = sample.size();
    }
    checkup.is_sample = count < total;
    checkup.has_every_path =
        has_surveyed() &&
        std::ranges::all_of(
            std::span(survey_->unusual_blocks).first(survey_->new_decisions),
            [&](uint64_t block) { return std::ranges::binary_search(sample, block); });
    for (; goes_on && checkup.blocks_checked < count; ++checkup.blocks_checked) {
      if (options_.listener) options_.listener("blocks", checkup.blocks_checked, count);
      if (checker.memory_bytes() > free_bytes_ / 2) {
        fail(
            "Checking all that this kernel writes needs more than {} of memory. Use smaller "
            "arrays.",
            bytes_text(free_bytes_ / 2.0));
      }
      const uint64_t block =
          sample.empty() ? checkup.blocks_checked : sample[checkup.blocks_checked];
      has_skipped_blocks_ = block != checkup.blocks_checked;
      goes_on = checker.check_block(block, stop_);
    }
  }

  // See sim::Checker::work.
  static constexpr uint64_t bytes_copied_for_a_unit_of_work = 32;
  static constexpr uint64_t work_of_an_op =
      16;  ///< for each instruction of the code, to prepare it

  Compiler& compiler_;
  const RecordedLaunch& launch_;
  const CheckOptions& options_;
  const std::stop_token& stop_;
  std::set<uint32_t> mixed_buffers_;
  std::optional<PathSurvey> survey_;
  uint64_t work_ = 0;  ///< besides that of the present checker
  uint64_t free_bytes_ = 0;
  bool has_skipped_blocks_ = false;
  bool needs_all_blocks_ = false;
};

/// Checks all blocks in the optimised code, which is several times shorter, and then those with a
/// finding as they are written.
void add_findings_of_all_blocks(Checkup& checkup, Compiler& compiler, const RecordedLaunch& launch,
                                CheckOptions options, const std::stop_token& stop) try {
  const Checkup whole =
      GridCheck(compiler, launch,
                {.work_limit = options.surveyed_instructions - checkup.surveyed_instructions,
                 .code = Output::optimised_ptx,
                 .names_shared_elements = options.names_shared_elements},
                stop)
          .run();
  checkup.surveyed_instructions += whole.work;
  options.wanted_blocks = suspect_blocks(whole, launch.grid);
  if (options.wanted_blocks.empty()) return;
  options.most_instructions = options.surveyed_instructions = 0;
  Checkup as_written = GridCheck(compiler, launch, options, stop).run();
  if (checkup.warnings.empty()) checkup.warnings = std::move(as_written.warnings);
  checkup.reports = std::move(as_written.reports);
  if (!checkup.reports.empty()) return;
  // A race condition in the block that comes last shows only if all the others have run.
  std::ranges::copy_if(whole.reports, std::back_inserter(checkup.reports),
                       [](const Report& report) {
                         return report.finding.kind == FindingKind::race &&
                                !report.culprits.front().location->in_shared;
                       });
} catch (const Error&) {
  return;  // it needs too much memory, and the sample's verdict stands
}

Checkup check_launch_in_emulator(Compiler& compiler, const RecordedLaunch& launch,
                                 const CheckOptions& options, const std::stop_token& stop) {
  // Checking an instruction takes several units of work.
  constexpr uint64_t work_of_a_checked_instruction = 6;
  GridCheck grid_check(compiler, launch, options, stop);
  Checkup checkup = grid_check.run();
  checkup.surveyed_instructions = grid_check.surveyed_instructions();
  const bool is_affordable =
      grid_check.has_surveyed() &&
      checkup.surveyed_instructions < options.surveyed_instructions / work_of_a_checked_instruction;
  // A program's data can be wrong in one place without changing any block's path.
  if (checkup.reports.empty() && options.code == Output::debug_ptx && is_affordable &&
      (grid_check.needs_all_blocks() || launch.program))
    add_findings_of_all_blocks(checkup, compiler, launch, options, stop);
  return checkup;
}

bool touches(const sim::Request& request, int lane, const Culprit& culprit) {
  const arch::WarpAccess& access = request.access;
  return has_lane(access.lanes, lane) && access.store == culprit.writes &&
         (culprit.location->in_shared ? is_shared(request.channel) : is_global(request.channel)) &&
         culprit.location->address - access.address[lane] < access.width;
}

}  // namespace

Checkup check(Compiler& compiler, const std::shared_ptr<const RecordedLaunch>& launch,
              const CheckOptions& options, const std::stop_token& stop) try {
  if (!launch->program) check_registers(compiler, *launch, stop);  // its runtime has
  return check_launch_in_emulator(compiler, *launch, options, stop);
} catch (const Fault& fault) {
  const auto doubt = doubt_about_refusal(compiler, *launch, stop);
  return {
      .reports = {Report{
          .finding = as_question(fault.finding(), doubt), .doubt = doubt, .stops_kernel = true}}};
}

std::vector<uint64_t> suspect_blocks(const Checkup& checkup, Dim3 grid) {
  std::vector<uint64_t> blocks;
  for (const std::vector<Report>* const reports : {&checkup.reports, &checkup.warnings}) {
    for (const Report& report : *reports) {
      for (const Culprit& culprit : report.culprits)
        blocks.push_back(grid.linear_of(culprit.block));
    }
  }
  return blocks;
}

Finding with_any_doubt(Compiler& compiler, const std::shared_ptr<const RecordedLaunch>& launch,
                       Finding finding, const std::stop_token& stop) {
  if (launch->extras.guesswork == Guesswork()) return finding;
  Checkup checkup;
  try {
    checkup = check(compiler, launch, {.most_instructions = instructions_for_a_quick_check}, stop);
  } catch (const Error&) {
    return finding;  // a GPU runs what the emulator cannot
  }
  std::optional<Doubt> doubt;
  for (const Report& report : checkup.reports) {
    if (report.finding.kind != finding.kind) continue;
    if (!report.doubt) return finding;
    if (!doubt) doubt = report.doubt;
  }
  return as_question(std::move(finding), doubt);
}

uint64_t position_of(const Culprit& culprit, const sim::BlockTrace& trace,
                     const std::stop_token& stop) {
  uint64_t position = trace.length();
  if (culprit.ends_run) return position;
  const uint32_t warp = culprit.thread / warp_size;
  const int lane = static_cast<int>(culprit.thread % warp_size);
  // A warp that spins, or depends on a race, takes another number of steps in another order.
  for (sim::Tracer tracer = trace.state_at(0); tracer.position() < trace.length();) {
    check_cancelled(stop);
    const sim::Event event = tracer.step();
    if (event.warp != warp) continue;
    if (event.line == culprit.line && has_lane(event.lanes, lane) &&
        (!culprit.location || (event.channel && touches(tracer.request(), lane, culprit)))) {
      position = tracer.position();
    }
    if (position < trace.length() && tracer.block().warps()[warp].executed >= culprit.step) break;
  }
  return position;
}

}  // namespace warpscope
