#include "runtime/blas_call.h"

#include <algorithm>

#include "platform/system.h"

namespace warpscope::runtime {
namespace {

/// What cuBLAS reaches in a large matrix multiplication. The shares of the peaks are an H100's.
double library_gflops(const Runtime& runtime, bool is_double, cublasMath_t mode) {
  const arch::GpuProfile& gpu = runtime.gpu;
  const int capability = gpu.generation.capability;
  const double gflops_of_a_lane = 2.0 * gpu.sms * gpu.clock_mhz / 1e3;
  // These two generations multiply FP64 matrices on their tensor cores, at twice the lanes' rate.
  if (is_double)
    return 0.94 * gflops_of_a_lane * runtime.constants.fp64_lanes *
           (capability == 80 || capability == 90 ? 2 : 1);
  if (mode == CUBLAS_TF32_TENSOR_OP_MATH && capability >= 80)
    return gflops_of_a_lane * runtime.constants.tensor_products / (gpu.is_geforce() ? 4 : 2);
  return 0.75 * gpu.peak_gflops();
}

void refuse_argument(Runtime& runtime, const BlasRequirement& broken) {
  std::string routine = runtime.name() + std::string_view("cublas").size();
  if (!routine.ends_with("Batched"))
    std::ranges::transform(routine, routine.begin(),
                           [](unsigned char letter) { return std::toupper(letter); });
  // Programs are compared by their output, so this is cuBLAS's own line.
  if (broken.position > 0)
    fmt::print(" ** On entry to {:6} parameter number {} had an illegal value\n", routine,
               broken.position);
  if (!runtime.written().is_discarded) return;
  runtime.journal.report(
      FindingKind::api_error,
      tr("{} on line {} refuses its argument {} and does nothing, but the program ignores the "
         "status that it returns. Check that argument; cuBLAS stores matrices by columns.",
         runtime.name(), runtime.site().where.line, broken.parameter),
      {runtime.site().where});
}

}  // namespace

bool BlasCall::has_device_pointers(cublasHandle_t handle) {
  return state_of(handle).pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
}

void* BlasCall::use(const void* matrix, size_t element_bytes, int rows, int columns, int stride,
                    Footprint::Deed deed) {
  if (rows <= 0 || columns <= 0) return nullptr;
  const auto [allocation, offset, bytes] =
      locate(runtime_, matrix, (uint64_t{1} * (columns - 1) * stride + rows) * element_bytes);
  if (allocation == nullptr)
    throw Failure(cudaErrorIllegalAddress,
                  tr("One of its pointers leads to the host's memory. Copy the data to memory from "
                     "cudaMalloc."),
                  FindingKind::host_pointer);
  runtime_.note_access(work_, *allocation, deed, offset, rows * element_bytes, columns,
                       stride * element_bytes);
  bytes_ += uint64_t{1} * rows * columns * element_bytes;
  return bytes;
}

cublasStatus_t BlasCall::run_in(bool is_double, const char* name, cublasHandle_t handle,
                                std::initializer_list<BlasRequirement> requirements,
                                const std::function<double(BlasCall&)>& routine) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  const bool is_on_device = has_device_pointers(handle);
  const auto* const broken = std::ranges::find(requirements, false, &BlasRequirement::holds);
  const cudaError_t error = Runtime::call(name, [&](Runtime& runtime) {
    if (broken != requirements.end()) return refuse_argument(runtime, *broken);
    const double gflops = library_gflops(runtime, is_double, state_of(handle).math_mode);
    runtime.submit(state_of(handle).stream, [=, &runtime](Stream& stream) {
      Underway work = runtime.begin(stream, {.kind = HostCall::Kind::library});
      BlasCall call(runtime, work, is_on_device);
      double flops = 0;
      try {
        if (!runtime.has_faulted()) flops = routine(call);
      } catch (const Failure& failure) {  // on a GPU, its kernel would fault
        runtime.journal.report_fault(
            failure.kind.value_or(FindingKind::out_of_bounds),
            compose("{} {}", tr("In {} on line {}.", runtime.name(), runtime.site().where.line),
                    failure.reason),
            {runtime.site().where, failure.related});
        runtime.set_fault(cudaErrorIllegalAddress);
      }
      // On an H100, the smallest routines take about this much longer than an empty kernel.
      constexpr double start_ms = 0.005;
      const double gb_per_s = runtime.gpu.dram_gb_per_s * runtime.constants.dram_share;
      runtime.end(work, Engine::compute,
                  runtime.constants.launch_us / 1e3 + start_ms +
                      1e-6 * std::max(flops / gflops, static_cast<double>(call.bytes_) / gb_per_s));
    });
  });
  return broken != requirements.end() ? CUBLAS_STATUS_INVALID_VALUE
         : error == cudaSuccess       ? CUBLAS_STATUS_SUCCESS
                                      : CUBLAS_STATUS_EXECUTION_FAILED;
}

void* find_blas_routine(const char* pattern, bool is_double) {
  void* const routine = find_function(
      "libopenblas.so.0", fmt::format(fmt::runtime(pattern), is_double ? 'd' : 's').c_str());
  if (routine == nullptr)
    fail("cuBLAS's routines need OpenBLAS, which is not installed. Install libopenblas.");
  return routine;
}

}  // namespace warpscope::runtime
