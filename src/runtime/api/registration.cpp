// The functions that nvcc's generated code calls, to register a file's kernels and variables and to
// launch with <<<…>>>.

#include "runtime/api/interface.h"

namespace warpscope::runtime {
namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  const CallSite* site = nullptr;
};

/// Evaluating a launch's arguments may launch another kernel, so several configurations can be
/// open.
struct Configurations {
  std::vector<Configuration> open;
  const CallSite* site_of_latest = nullptr;
};

Configurations& configurations() {
  thread_local Configurations own;
  return own;
}

LoadedModule& module_of(void** handle) { return *reinterpret_cast<LoadedModule*>(handle); }

}  // namespace

extern "C" {

void warpscope_describe_unit(const char* description) {
  api_call_always(__func__, [&](DeviceContext& context) {
    context.modules.describe(description_at(description));
  });
}

void warpscope_use_per_thread_streams() {
  the_process().runtime.context.streams.use_per_thread_default();
}

void warpscope_refuse(const char* function) {
  api_call_always(function, [&](DeviceContext&) { refuse_feature(std::string(function)); });
}

void** __cudaRegisterFatBinary(void* /*binary*/) {
  LoadedModule* module = nullptr;
  api_call_always(__func__, [&](DeviceContext& context) { module = &context.modules.add(); });
  return reinterpret_cast<void**>(module);
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}

void __cudaRegisterFunction(void** module, const char* on_host, char* /*on_device*/,
                            const char* symbol) {
  api_call_always(__func__, [&](DeviceContext& context) {
    context.modules.add_kernel(module_of(module), on_host, symbol);
  });
}

void __cudaRegisterVar(void** module, char* on_host, char* /*on_device*/, const char* symbol) {
  api_call_always(__func__, [&](DeviceContext& context) {
    context.modules.add_variable(module_of(module), on_host, symbol);
  });
}

void __cudaRegisterManagedVar(void** module, void** on_host, char* /*on_device*/,
                              const char* symbol) {
  module_of(module).managed.emplace_back(on_host, symbol);
}

char __cudaInitModule(void** module) {
  api_call_always(__func__,
                  [&](DeviceContext& context) { context.modules.load(module_of(module)); });
  return 1;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  api_call_always(launch_name, [&](DeviceContext& context) {
    configurations().open.push_back({grid, block, shared_bytes, stream, &context.host.site()});
  });
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  Configurations& all = configurations();
  if (all.open.empty()) return cudaErrorMissingConfiguration;
  const Configuration& latest = all.open.back();
  std::tie(*grid, *block, *shared_bytes, *stream) =
      std::tie(latest.grid, latest.block, latest.shared_bytes, latest.stream);
  all.site_of_latest = latest.site;
  all.open.pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return api_call(launch_name, [&](DeviceContext& context) {
    context.host.call.site = configurations().site_of_latest;
    launch_kernel(context, kernel, grid, block, shared_bytes, stream, arguments);
  });
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  // Before CUDA 13, <<<…>>> comes here too.
  const CallSite* const site =
      CUDART_VERSION < 13000 ? std::exchange(configurations().site_of_latest, nullptr) : nullptr;
  return api_call(site != nullptr ? launch_name : __func__, [&](DeviceContext& context) {
    context.host.call.site = site;
    launch_kernel(context, function, grid, block, shared_bytes, stream, arguments);
  });
}
}

}  // namespace warpscope::runtime
