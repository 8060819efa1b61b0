// The runtime's core on its own, with hand-written PTX, and without CUDA's headers or compiler.

#include <gtest/gtest.h>

#include "model/copy_time.h"
#include "platform/scratch_folder.h"
#include "platform/system.h"
#include "runtime/copies.h"
#include "runtime/runtime.h"
#include "runtime/synchronization.h"

namespace warpscope::runtime {
namespace {

/// add: values[threadIdx.x] = 2 * values[threadIdx.x] + amount + offset.
constexpr const char* module_ptx = R"(
.version 8.0
.target sm_75
.address_size 64
.const .align 4 .u32 offset;
.visible .entry add(.param .u64 values, .param .u32 amount) {
  .reg .b32 %r<5>;
  .reg .b64 %rd<4>;
  ld.param.u64 %rd1, [values];
  ld.param.u32 %r1, [amount];
  mov.u32 %r2, %tid.x;
  mul.wide.u32 %rd2, %r2, 4;
  add.s64 %rd3, %rd1, %rd2;
  ld.global.u32 %r3, [%rd3];
  ld.const.u32 %r4, [offset];
  mad.lo.s32 %r3, %r3, 2, %r1;
  add.s32 %r3, %r3, %r4;
  st.global.u32 [%rd3], %r3;
  ret;
}
)";

using Values = std::array<int, 4>;

fs::path started_run_file(const ScratchFolder& folder) {
  start_run_file(folder / "run");
  return folder / "run";
}

/// One instance of the core, with the module loaded. It stands for a program whose every call is on
/// a line of its own.
class TestProgram {
 public:
  explicit TestProgram(const std::string& gpu = "h100")
      : runtime_({.options = RunOptions{.run_file = started_run_file(folder_), .checks = true},
                  .status_name = [](Status) { return "an error"; }},
                 arch::read_profile(find_data_folder() / "assets/gpus" / (gpu + ".toml"))) {
    does([&](DeviceContext& context) { module_ = &context.modules.load_ptx(module_ptx); });
  }

  Status tries(const Runtime::CallBody& body, HostThread* thread = nullptr) {
    const int line = static_cast<int>(sites_.size()) + 1;
    const CallSite& site = sites_.emplace_back(SourceLine{"test.cu", line});
    return runtime_.call(thread != nullptr ? *thread : thread_, "call", [&](DeviceContext& own) {
      own.host.call.site = &site;
      body(own);
    });
  }
  void does(const Runtime::CallBody& body) { EXPECT_EQ(tries(body), Status::success); }

  void* upload(const Values& values) {
    void* array = nullptr;
    does([&](DeviceContext& context) {
      array = allocate(context, MemoryKind::device, sizeof values);
      copy(context, array, values.data(), sizeof values, CopyDirection::host_to_device);
    });
    return array;
  }
  Values download(const void* array) {
    Values values{};
    does([&](DeviceContext& context) {
      copy(context, values.data(), array, sizeof values, CopyDirection::device_to_host);
    });
    return values;
  }
  Status launch(void* array, int amount, StreamHandle stream = {}, uint32_t threads = 4) {
    return tries([&](DeviceContext& context) {
      std::array<void*, 2> arguments{static_cast<void*>(&array), &amount};
      context.launcher.launch({context.modules.kernel(*module_, "add"), Dim3{1, 1, 1},
                               Dim3{threads, 1, 1}, 0, stream, arguments.data()});
    });
  }

  /// Ends the program, and reads the findings from its run file.
  std::vector<FindingKind> findings() {
    runtime_.close(0);
    std::vector<FindingKind> kinds;
    for (const ProgramFinding& found : parse_run(map_file(folder_ / "run")).findings)
      kinds.push_back(found.finding.kind);
    return kinds;
  }

  DeviceContext& context() { return runtime_.context; }
  LoadedModule& module() { return *module_; }

 private:
  ScratchFolder folder_;
  std::deque<CallSite> sites_;
  HostThread thread_;
  Runtime runtime_;
  LoadedModule* module_ = nullptr;
};

class RuntimeCore : public ::testing::Test {
 protected:
  TestProgram program;
  void* array = program.upload({1, 2, 3, 4});
  StreamHandle first = program.context().streams.create();
  StreamHandle second = program.context().streams.create();
  EventHandle event = program.context().streams.create_event();

  void make_wait(StreamHandle waiting, StreamHandle awaited) {
    program.does([&](DeviceContext& context) {
      record_event(context, event, awaited);
      wait_for_event(context, waiting, event);
    });
  }
  void begin_capture() {
    program.does(
        [&](DeviceContext& context) { context.streams.begin_capture(context.streams[first]); });
  }
  ExecutableGraphHandle instantiate_capture() {
    ExecutableGraphHandle executable{};
    program.does([&](DeviceContext& context) {
      executable = context.graphs.instantiate(
          context.graphs.add(context.streams.end_capture(context.streams[first])));
    });
    return executable;
  }
};

TEST_F(RuntimeCore, RunsAKernelOfBarePtxWithItsConstants) {
  program.does([&](DeviceContext& context) {
    const int offset = 100;
    copy_variable(context, context.modules.variable(program.module(), "offset"), 0, true, &offset,
                  sizeof offset, CopyDirection::inferred, {});
  });
  EXPECT_EQ(program.launch(array, 1), Status::success);
  EXPECT_EQ(program.download(array), (Values{103, 105, 107, 109}));
  EXPECT_TRUE(program.findings().empty());
}

TEST_F(RuntimeCore, InstancesShareNoMemoryStreamsOrErrors) {
  TestProgram other("t4");
  void* const other_array = other.upload({5, 6, 7, 8});
  EXPECT_EQ(other.launch(other_array, 0, first), Status::invalid_handle);
  EXPECT_EQ(program.launch(array, 0, first), Status::success);
  EXPECT_EQ(program.download(array), (Values{2, 4, 6, 8}));
  EXPECT_EQ(other.download(other_array), (Values{5, 6, 7, 8}));
  program.does(
      [](DeviceContext& context) { EXPECT_EQ(context.last_error(true), Status::success); });
  other.does(
      [](DeviceContext& context) { EXPECT_EQ(context.last_error(true), Status::invalid_handle); });
}

TEST_F(RuntimeCore, EachThreadHasItsOwnLastErrorAndDefaultStream) {
  const Runtime::CallBody look = [&](DeviceContext& context) {
    EXPECT_EQ(context.last_error(false), Status::success);
    EXPECT_EQ(context.streams[StreamHandle::per_thread].number, 4);
  };
  EXPECT_EQ(program.launch(array, 0, StreamHandle::per_thread), Status::success);
  EXPECT_EQ(program.launch(array, 0, first, 2048), Status::invalid_configuration);
  HostThread other;
  EXPECT_EQ(program.tries(look, &other), Status::success);
}

TEST_F(RuntimeCore, RefusesUnknownSymbolsFreedMemoryAndDamagedPtx) {
  EXPECT_EQ(program.tries(
                [&](DeviceContext& context) { context.modules.kernel(program.module(), "sub"); }),
            Status::invalid_symbol);
  const auto free_array = [&](DeviceContext& context) { free_memory(context, array); };
  EXPECT_EQ(program.tries(free_array), Status::success);
  EXPECT_EQ(program.tries(free_array), Status::invalid_value);
  EXPECT_THROW(program.tries([](DeviceContext& context) { context.modules.load_ptx(".entry ("); }),
               Error);
}

TEST_F(RuntimeCore, AFaultIsStickyFromTheNextWait) {
  EXPECT_EQ(program.launch(nullptr, 0), Status::success);
  EXPECT_EQ(program.tries([](DeviceContext& context) { synchronize(context); }),
            Status::illegal_address);
  EXPECT_EQ(program.launch(array, 0), Status::illegal_address);
}

TEST_F(RuntimeCore, TwoStreamsThatWriteOneArrayRace) {
  program.launch(array, 0, first);
  program.launch(array, 1, second);
  EXPECT_EQ(program.findings(), std::vector{FindingKind::stream_race});
}

TEST_F(RuntimeCore, AnEventOrdersTwoStreams) {
  program.launch(array, 0, first);
  make_wait(second, first);
  program.launch(array, 1, second);
  EXPECT_EQ(program.download(array), (Values{5, 9, 13, 17}));
  EXPECT_TRUE(program.findings().empty());
}

TEST_F(RuntimeCore, TheDefaultStreamOrdersOnlyBlockingStreams) {
  program.launch(array, 0, first);
  program.launch(array, 0);
  program.launch(array, 0, second);
  EXPECT_TRUE(program.findings().empty());
  program.launch(array, 0, program.context().streams.create(false));
  // That launch races with the three before it, and with the upload from pageable memory.
  EXPECT_EQ(program.findings(), std::vector(4, FindingKind::stream_race));
}

TEST_F(RuntimeCore, EventsMeasureTheModelledTimeOfACopy) {
  // The program's clock stands still within one call, so the result is the model's alone.
  program.does([&](DeviceContext& context) {
    constexpr size_t bytes = 8 << 20;
    void* const pinned = allocate(context, MemoryKind::pinned, bytes);
    void* const on_device = allocate(context, MemoryKind::device, bytes);
    const EventHandle end = context.streams.create_event();
    record_event(context, event, first);
    copy(context, on_device, pinned, bytes, CopyDirection::inferred, first);
    record_event(context, end, first);
    EXPECT_THROW(query(context, end), CallFailure);
    synchronize(context, end);
    EXPECT_NEAR(elapsed_ms(context, event, end),
                modelled_copy_ms(context.device.gpu, HostMemory::pinned, bytes) + call_overhead_ms,
                1e-4);
  });
}

TEST_F(RuntimeCore, ACapturedGraphRunsOnlyWhenItIsLaunched) {
  begin_capture();
  program.launch(array, 0, first);
  make_wait(second, first);
  program.launch(array, 1, second);
  make_wait(first, second);
  const ExecutableGraphHandle graph = instantiate_capture();
  EXPECT_EQ(program.download(array), (Values{1, 2, 3, 4}));
  for (const StreamHandle stream : {first, second})
    program.does([&](DeviceContext& context) { context.graphs.launch(graph, stream); });
  EXPECT_EQ(program.download(array), (Values{21, 37, 53, 69}));
  EXPECT_TRUE(program.findings().empty());
}

TEST_F(RuntimeCore, ParallelBranchesOfAGraphRace) {
  begin_capture();
  make_wait(second, first);
  program.launch(array, 0, first);
  program.launch(array, 1, second);
  make_wait(first, second);
  const ExecutableGraphHandle graph = instantiate_capture();
  program.does([&](DeviceContext& context) { context.graphs.launch(graph, first); });
  EXPECT_EQ(program.findings(), std::vector{FindingKind::stream_race});
}

}  // namespace
}  // namespace warpscope::runtime
