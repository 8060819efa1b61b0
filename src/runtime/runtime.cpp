#include "runtime/runtime.h"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "base/text.h"
#include "model/copy_time.h"
#include "platform/system.h"
#include "runtime/device_attributes.h"
#include "runtime/host_heap.h"
#include "runtime/signals.h"

namespace warpscope::runtime {
namespace {

constexpr int could_not_run = 2;

RunOrder take_order() {
  const auto text = environment_variable(order_variable);
  unsetenv(order_variable);  // a program that this one starts is on its own
  return text ? order_from(*text) : RunOrder();
}

fs::path own_data_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&own_data_folder), &library);
  return find_data_folder(library.dli_fname);
}

arch::GpuProfile card_of(const RunOrder& order, const fs::path& data) {
  if (!order.card_file.empty()) return arch::read_profile(order.card_file);
  const std::string name = environment_variable("WARPSCOPE_GPU").value_or("h100");
  for (const fs::path& file : {config_folder() / "gpus" / (name + ".toml"),
                               data / "assets/gpus" / (name + ".toml"), fs::path(name)}) {
    if (file.extension() == ".toml" && fs::exists(file)) return arch::read_profile(file);
  }
  fail("WARPSCOPE_GPU cannot be '{}'. Give a .toml file, or a name from 'warpscope list gpus'.",
       name);
}

}  // namespace

Runtime::Runtime()
    : order(take_order()),
      tools(own_data_folder()),
      gpu(card_of(order, tools.data)),
      allocations(device.memory(), memory_bytes_of(gpu)) {
  if (journal.writer() != nullptr) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setvbuf(stdout, nullptr, _IOLBF,
            BUFSIZ);  // it goes through warpscope, but should behave as a terminal
  }
  if (order.checks) start_watching_host_heap();
  handle_signals(*this);
  on_exit([](int status, void* runtime) { static_cast<Runtime*>(runtime)->close(status); }, this);
}

Runtime& Runtime::get() try {
  static Runtime& runtime = *new Runtime;
  return runtime;
} catch (const std::exception& problem) {
  fmt::print(stderr, "warpscope: {}\n", message_of(problem));
  _exit(could_not_run);
}

cudaError_t Runtime::call(const char* name, const std::function<void(Runtime&)>& body) {
  return get().run(name, body, true);
}

cudaError_t Runtime::call_always(const char* name, const std::function<void(Runtime&)>& body) {
  return get().run(name, body, false);
}

cudaError_t Runtime::run(const char* name, const std::function<void(Runtime&)>& body,
                         bool needs_device) {
  const std::scoped_lock lock(mutex);
  if (needs_device && sticky_ != cudaSuccess) return sticky_;
  const ProgramClock::Scope stopped(clock, false);
  const auto outer = std::pair(std::exchange(name_, name), std::exchange(site_, nullptr));
  if (depth_++ == 0) hazards.lift_guards();
  cudaError_t code = cudaSuccess;
  try {
    try {
      polled_flags.refuse_if_changed(streams.host(), streams.host());
      body(*this);
    } catch (const Failure& failure) {
      code = failure.code;
      if (code != cudaErrorNotReady) errors_.add(failure, code == sticky_);
    }
  } catch (const std::exception& problem) {
    refuse(message_of(problem));
  }
  if (tracking.is_used_up()) hazards.forget_all();
  if (--depth_ == 0) {
    is_launching_graph = false;
    tracking.spend(hazards.guard_host_memory());
  }
  std::tie(name_, site_) = outer;
  return code;
}

void Runtime::refuse(const Message& why) {
  std::fflush(nullptr);
  try {
    journal.end({why, site().where});
  } catch (const std::exception&) {
    fmt::print(stderr, "warpscope: {}\n", why);
  }
  _exit(could_not_run);
}

const CallSite& Runtime::site() {
  if (site_ == nullptr) site_ = &host_code.site();
  return *site_;
}

cudaError_t Runtime::last_error(bool takes) {
  const cudaError_t error = errors_.last(takes);
  return sticky_ != cudaSuccess ? sticky_ : error;
}

size_t Runtime::limit(cudaLimit which) const {
  const auto set = limits.find(which);
  return set != limits.end() ? set->second : default_limit(gpu, which);
}

std::optional<uint32_t> Runtime::record(HostCall call,
                                        const std::vector<LiveAllocation*>& involved) {
  if (!journal.is_open()) return std::nullopt;
  if (call.name.empty()) call.name = name_;
  call.where = site().where;
  for (LiveAllocation* const allocation : involved) {
    if (allocation == nullptr) continue;
    if (!allocation->number) allocation->number = journal.add(*allocation);
    call.allocations.push_back(*allocation->number);
  }
  return journal.add(call);
}

void Runtime::name_after_source(LiveAllocation& allocation, size_t size_argument) {
  const auto& [where, caller, path] = site();
  const std::string& source = host_code.source(where.file);
  const WrittenCall& call = written();
  allocation.where = where;
  allocation.name = call.is_found ? variable_in(call.argument(0)) : declared_on(source, where.line);
  allocation.size_text = call.argument(size_argument);
  allocation.type = type_measured_in(allocation.size_text);
  if (returns_after(source, where.line, allocation.name) &&
      assigns_on(host_code.source(caller.file), caller.line))
    allocation.name = declared_on(host_code.source(caller.file), caller.line);
  if (allocation.name.empty())
    allocation.name = fmt::format("unnamed{}", allocations.by_region().size() + 1);
}

LiveAllocation& Runtime::allocate(Allocations::Kind kind, uint64_t bytes, size_t size_argument,
                                  uint8_t* data) {
  LiveAllocation wish;
  wish.kind = kind;
  wish.bytes = bytes;
  wish.data = data;
  wish.address = reinterpret_cast<uintptr_t>(data);
  name_after_source(wish, size_argument);
  LiveAllocation& made = allocations.add(std::move(wish));
  if (!made.is_on_host() && !tracking.is_used_up()) made.written = std::make_shared<ByteSet>(bytes);
  leaks_.on_allocation(made, site(), name_);
  errors_.on_success();
  record({.kind = HostCall::Kind::allocate}, {&made});
  return made;
}

void Runtime::free(LiveAllocation& allocation, std::vector<uint32_t> awaited) {
  const bool waits = !awaited.empty();
  record({.kind = HostCall::Kind::free, .after = std::move(awaited), .holds_host = waits},
         {&allocation});
  hazards.forget(allocation);
  leaks_.on_free(allocation);
  allocations.free(allocation, site().where);
}

void Runtime::submit(cudaStream_t handle, const Work& work) {
  Stream& stream = streams[handle];
  // In a graph, it keeps the name and the line that it was captured at.
  const auto in_graph = [&] {
    return [this, work, name = name_, from = &site()](Stream& given) {
      name_ = name;
      site_ = from;
      work(given);
    };
  };
  if (!streams.captures(stream, stream.capture ? Work(in_graph()) : Work())) work(stream);
}

Underway Runtime::begin(Stream& stream, HostCall call,
                        const std::vector<LiveAllocation*>& involved) {
  if (!is_launching_graph) clock.advance_by(ms_of_a_call);
  Progress start = streams.start_in(stream);
  start.ms = std::max(start.ms, clock.now_ms());
  const HostCall::Kind kind = call.kind;
  const bool holds_host = call.holds_host;
  const CallSite& from = site();
  Doer doer{call.name.empty() ? name_ : call.name, from.where, -1, streams.next_turn(stream),
            from.caller};
  call.stream = stream.number;
  call.after = start.calls_beyond(streams.host());
  return {stream, std::move(start), std::move(doer), record(std::move(call), involved),
          kind,   holds_host};
}

void Runtime::note_access(Underway& work, LiveAllocation& allocation, Footprint::Deed deed,
                          uint64_t begin, uint64_t bytes, uint64_t rows, uint64_t pitch) {
  constexpr uint64_t bytes_for_a_unit = 512;
  if (pitch == bytes) bytes *= std::exchange(rows, 1);
  // A footprint has a bit for each byte, which for a huge array is memory worth saving too.
  const bool is_tracked = tracking.has_room_for(static_cast<double>(rows * bytes) / 8) &&
                          tracking.spend(rows * (1 + bytes / bytes_for_a_unit));
  if (!is_tracked) note_untracked(work.doer);
  std::vector<Footprint>& footprints = work.footprints;
  if (is_tracked && (footprints.empty() || footprints.back().allocation != &allocation ||
                     footprints.back().deed != deed))
    footprints.push_back({&allocation, deed, std::make_shared<ByteSet>(allocation.bytes)});
  for (; rows > 0; --rows, begin += pitch) {
    if (deed != Footprint::Deed::reads) allocation.note_written(begin, begin + bytes);
    if (is_tracked) footprints.back().bytes->add(begin, begin + bytes);
  }
}

void Runtime::note_untracked(const Doer& doer) {
  if (std::exchange(has_noted_untracked_, true)) return;
  journal.note(
      tr("To save time, not all work was checked for unset global memory, races between streams "
         "and missing synchronization, beginning with {} on line {}. --check looks at all of it.",
         doer.name, doer.where.line));
}

void Runtime::note_modelled_times() {
  if (std::exchange(has_noted_times_, true)) return;
  journal.note(
      clock.is_real()
          ? tr("The program's timers and events show the real time of the emulator, which says "
               "nothing about a GPU.")
          : tr("The program's timers and events show the host's measured time plus the modelled "
               "time of the {}. They leave out the time spent emulating, which --real-clock shows.",
               gpu.card));
}

void Runtime::end(Underway& work, Engine engine, double ms, double share) {
  using enum HostCall::Kind;
  constexpr uint64_t cost_of_a_footprint = 500;
  polled_flags.refuse_if_changed(streams.host(), work.start);
  tracking.spend(cost_of_a_footprint * work.footprints.size());
  work.doer.seems_synchronous = work.is_staged && work.holds_host;
  hazards.add(work.doer, work.start, std::move(work.footprints));
  Progress done = work.start;
  // Real time has passed already while the emulator did the work.
  if (clock.is_real()) done.ms = clock.now_ms();
  streams.occupy(engine, done, clock.is_real() ? 0 : ms, share, clock.now_ms());
  streams.finish(work.stream, std::move(done), work.doer.turn, work.call);
  if (work.kind == launch || work.kind == library) leaks_.on_kernel();
  if (work.kind != event && work.kind != other) {
    errors_.on_success();
    host_timers.on_work(work.doer, !work.holds_host && !work.is_staged && work.kind != fill);
  }
  if (work.is_staged)
    clock.advance_to(work.holds_host ? work.stream.end.ms : clock.now_ms() + ms - modelled_call_ms);
  if (work.holds_host) wait_for(work.is_staged ? work.start : work.stream.end);
}

void Runtime::wait_for(const Progress& progress) {
  streams.host().join(progress);
  clock.advance_to(progress.ms);
  hazards.forget_awaited(streams.host());
  std::erase_if(printed_, [&](const Printed& printed) {
    if (!streams.host().has(printed.doer.turn)) return false;
    std::fwrite(printed.text.data(), 1, printed.text.size(), stdout);
    return true;
  });
  sticky_ = fault_;
  require(sticky_ == cudaSuccess, sticky_);
}

void Runtime::print_later(const Doer& doer, std::string text) {
  if (!text.empty()) printed_.push_back({doer, std::move(text)});
}

void Runtime::reset() {
  fault_ = cudaSuccess;
  CallErrors::clear();
  leaks_.report(journal, false);
  record({.kind = HostCall::Kind::wait,
          .after = streams.end_of_all().calls_beyond(streams.host()),
          .holds_host = true});
  wait_for(streams.end_of_all());
  for (const auto& [region, allocation] : allocations.by_region()) {
    if (allocation->freed_at || !allocation->symbol.empty()) continue;
    hazards.forget(*allocation);
    allocations.free(*allocation, site().where);
  }
  modules.reset();
  textures.clear();
  limits.clear();
  preferences = {.kernel_caches = preferences.kernel_caches};  // a GPU keeps these too
}

void Runtime::close(int status) {
  const std::scoped_lock lock(mutex);
  launcher.check().finish();
  journal.report_unreplaced();
  errors_.report_ignored(status);
  host_timers.report_suspect();
  leaks_.report(journal, status == 0);
  if (printed_.empty() || has_faulted()) return;
  const Doer& last = printed_.back().doer;
  journal.report(
      FindingKind::missing_sync,
      tr("{} from line {} prints, but the program ends without waiting for it, so the text is "
         "lost. Call cudaDeviceSynchronize() before the end.",
         last.name, last.where.line),
      {last.where}, last.launch);
}

}  // namespace warpscope::runtime
