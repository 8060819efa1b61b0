// What nvcc's own code calls: to register a file's kernels and variables, and for <<<…>>>.

#include "runtime/runtime.h"

namespace warpscope::runtime {
namespace {

struct Configuration {
  LaunchWish wish;
  const CallSite* site = nullptr;
};

/// A launch's arguments may launch too, so several can be open at once.
struct Configurations {
  std::vector<Configuration> open;
  const CallSite* site_of_latest = nullptr;
};

Configurations& configurations() {
  thread_local Configurations own;
  return own;
}

LiveModule& module_of(void** handle) { return *reinterpret_cast<LiveModule*>(handle); }

}  // namespace

extern "C" {

void warpscope_describe_unit(const char* description) {
  Runtime::call_always(
      __func__, [&](Runtime& runtime) { runtime.modules.describe(description_at(description)); });
}

void warpscope_use_per_thread_streams() { Runtime::get().streams.use_per_thread_default(); }

void warpscope_refuse(const char* function) {
  Runtime::call_always(function, [&](Runtime&) { refuse_feature(std::string(function)); });
}

void** __cudaRegisterFatBinary(void* /*binary*/) {
  LiveModule* module = nullptr;
  Runtime::call_always(__func__, [&](Runtime& runtime) { module = &runtime.modules.add(); });
  return reinterpret_cast<void**>(module);
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}

void __cudaRegisterFunction(void** module, const char* on_host, char* /*on_device*/,
                            const char* symbol) {
  Runtime::call_always(__func__, [&](Runtime& runtime) {
    runtime.modules.add_kernel(module_of(module), on_host, symbol);
  });
}

void __cudaRegisterVar(void** module, char* on_host, char* /*on_device*/, const char* symbol) {
  Runtime::call_always(__func__, [&](Runtime& runtime) {
    runtime.modules.add_variable(module_of(module), on_host, symbol);
  });
}

void __cudaRegisterManagedVar(void** module, void** on_host, char* /*on_device*/,
                              const char* symbol) {
  module_of(module).managed.emplace_back(on_host, symbol);
}

char __cudaInitModule(void** module) {
  Runtime::call_always(__func__,
                       [&](Runtime& runtime) { runtime.modules.load(module_of(module)); });
  return 1;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  Runtime::call_always(launch_name, [&](Runtime& runtime) {
    configurations().open.push_back(
        {{nullptr, grid, block, shared_bytes, stream}, &runtime.site()});
  });
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  Configurations& all = configurations();
  if (all.open.empty()) return cudaErrorMissingConfiguration;
  const LaunchWish& wish = all.open.back().wish;
  std::tie(*grid, *block, *shared_bytes, *stream) =
      std::tie(wish.grid, wish.block, wish.shared_bytes, wish.stream);
  all.site_of_latest = all.open.back().site;
  all.open.pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return Runtime::call(launch_name, [&](Runtime& runtime) {
    runtime.set_site(*configurations().site_of_latest);
    runtime.launcher.launch({kernel, grid, block, shared_bytes, stream, arguments});
  });
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  // Before CUDA 13, <<<…>>> comes here too.
  const CallSite* const site =
      CUDART_VERSION < 13000 ? std::exchange(configurations().site_of_latest, nullptr) : nullptr;
  return Runtime::call(site != nullptr ? launch_name : __func__, [&](Runtime& runtime) {
    if (site != nullptr) runtime.set_site(*site);
    runtime.launcher.launch({function, grid, block, shared_bytes, stream, arguments});
  });
}
}

}  // namespace warpscope::runtime
