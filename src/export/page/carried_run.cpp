#include "export/page/carried_run.h"

#include "base/text.h"
#include "platform/system.h"
#include "program/run_file.h"

namespace warpscope::page {
namespace {

uint64_t data_bytes(const LaunchData& data) {
  uint64_t bytes = 0;
  for (const auto* const list : {&data.arrays, &data.variables}) {
    for (const StoredArray& array : *list) bytes += array.content.size;
  }
  return bytes;
}

class RunCopier {
 public:
  RunCopier(const fs::path& file, const PrivatePaths& paths) : out_(file), paths_(paths) {}

  void copy(const ProgramRun& run, const std::set<size_t>& launches) {
    // The code is carried with all the other.
    for (const CompiledUnit& unit : run.units)
      out_.add(CompiledUnit{paths_.hidden(unit.file), paths_.hidden(unit.folder)});
    for (ProgramKernel kernel : run.kernels) {
      hide(kernel.file);
      kernel.source = paths_.hidden(kernel.source.text());
      out_.add(kernel);
    }
    for (ProgramAllocation allocation : run.allocations) {
      hide(allocation.where.file);
      out_.add(allocation);
    }
    for (HostCall call : run.calls) {
      hide(call.where.file);
      out_.add(call);
      if (call.launch >= 0) copy_launch(run.launches[call.launch], launches.contains(call.launch));
    }
    copy_verdicts(run);
  }

 private:
  void hide(std::string& text) const { text = paths_.hidden(text); }

  void copy_launch(ProgramLaunch launch, bool has_data) {
    if (!has_data) launch.data.reset();
    if (launch.data) {
      for (auto* const list : {&launch.data->arrays, &launch.data->variables}) {
        for (StoredArray& array : *list) {
          copy_bytes(array.content);
          copy_bytes(array.written);
        }
      }
    }
    out_.add(launch);
    out_.end_launch(launch.outputs, launch.ms);
  }

  void copy_bytes(StoredBytes& bytes) {
    if (bytes.size == 0) {
      bytes.at = 0;
      return;
    }
    uint64_t& place = places_[{bytes.at, bytes.size}];
    if (place == 0) place = out_.store({bytes.start, bytes.size});
    bytes.at = place;
  }

  void copy_verdicts(const ProgramRun& run) {
    for (ProgramFinding found : run.findings) {
      found.finding.message = paths_.hidden(found.finding.message);
      for (SourceLine& place : found.places) hide(place.file);
      out_.add(found);
    }
    for (const Message& note : run.notes) out_.add_note(paths_.hidden(note));
    if (std::optional<Ending> ending = run.ending) {
      ending->message = paths_.hidden(ending->message);
      hide(ending->where.file);
      out_.add(*ending);
    }
    ProgramRun summary{run.command, run.card, run.was_checked};
    for (auto* const list :
         {&summary.command.files, &summary.command.options, &summary.command.arguments}) {
      for (std::string& word : *list) hide(word);
    }
    hide(summary.command.folder);
    summary.printed = paths_.hidden(run.printed);
    summary.exit_status = run.exit_status;
    out_.add_summary(summary);
  }

  RunWriter out_;
  const PrivatePaths& paths_;
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> places_;
};

}  // namespace

std::set<size_t> launches_to_carry(const ProgramRun& run, std::optional<size_t> shown) {
  constexpr uint64_t most_shown_bytes = 64 << 20;
  constexpr uint64_t most_other_bytes = 4 << 20;
  constexpr size_t most_launches = 32;
  std::set<size_t> chosen;
  if (shown) {
    if (const uint64_t bytes = data_bytes(*run.launches.at(*shown).data); bytes > most_shown_bytes)
      fail(
          "Launch {} has {} of data, and a page carries up to {}. Run the program with smaller "
          "arrays.",
          *shown, bytes_text(bytes), bytes_text(most_shown_bytes));
    chosen.insert(*shown);
  }
  uint64_t bytes = 0;
  const auto try_to_add = [&](size_t launch) {
    const auto& data = run.launches[launch].data;
    if (data && chosen.size() < most_launches && bytes + data_bytes(*data) <= most_other_bytes &&
        chosen.insert(launch).second)
      bytes += data_bytes(*data);
  };
  for (const ProgramFinding& found : run.findings) {
    if (found.launch >= 0) try_to_add(found.launch);
  }
  for (size_t launch = 0; launch < run.launches.size(); ++launch) try_to_add(launch);
  return chosen;
}

std::string carried_run(const ProgramRun& run, const std::set<size_t>& launches,
                        const PrivatePaths& paths) {
  fs::create_directories(cache_folder());
  const fs::path file = draft_beside(cache_folder() / "page.run");
  const auto remove = [](const fs::path* draft) {
    std::error_code ignored;
    fs::remove(*draft, ignored);
  };
  const std::unique_ptr<const fs::path, decltype(remove)> removal(&file, remove);
  start_run_file(file);
  RunCopier(file, paths).copy(run, launches);
  return read_file(file, UINT32_MAX);
}

}  // namespace warpscope::page
