#include "cuda/runner.h"

#include <utility>

#include "cuda/block_logging.h"
#include "cuda/round_trip.h"
#include "launch/limits.h"
#include "platform/system.h"

namespace warpscope::cuda {
namespace {

bool is_texture(const Launch& launch, size_t allocation) {
  const auto names_it = [&](const auto& holder) {
    return std::ranges::any_of(holder.pointers, [&](const Pointer& pointer) {
      return pointer.is_texture && pointer.allocation == allocation;
    });
  };
  return std::ranges::any_of(launch.parameters, names_it) ||
         std::ranges::any_of(launch.allocations, names_it);
}

}  // namespace

bool Runner::may_be_written(const Slot& slot) const {
  return !launch_->code.is_trusted || slot.allocation.is_output;
}

void Runner::set_variables(Kernel& kernel) const {
  for (const auto& [symbol, bytes] : launch_->variables) kernel.set_global(symbol, bytes);
}

void Runner::load_code(const std::stop_token& stop) {
  if (!launch_->code.has_ptx()) {
    if (!blas_) blas_ = std::make_unique<Blas>(gpu_);
    return;
  }
  const auto build = compiler_.build(*launch_, Output::machine_code, stop);
  check_cancelled(stop);
  if (build != build_) {
    kernel_ = std::make_unique<Kernel>(gpu_, build->compiled, build->kernel->name);
    build_ = build;
  }
  check_compiled_launch(*launch_, *build, kernel_->static_shared_bytes());
  set_variables(*kernel_);
}

Blas::Gemm Runner::gemm() const {
  const Size size = launch_->size();
  return {slots_[0].buffer->address(),
          slots_[1].buffer->address(),
          slots_[2].buffer->address(),
          size.m,
          size.n,
          size.k,
          slots_[0].allocation.content.type == ElementType::f16};
}

PointerValue Runner::pointer_values() const {
  return [this](const Pointer& pointer) {
    const Slot& slot = slots_.at(pointer.allocation);
    return pointer.is_texture
               ? slot.texture->handle()
               : reinterpret_cast<uintptr_t>(slot.buffer->address()) + pointer.offset;
  };
}

bool Runner::allocate(Slot& slot, const std::stop_token& stop) const {
  if (!slot.initial)
    slot.initial = std::make_shared<const Array>(slot.allocation.content.make(stop));
  const Array& array = *slot.initial;
  if (slot.is_texture && !slot.texture)
    slot.texture = std::make_unique<DeviceTexture>(array.bytes(), array.columns(), array.rows());
  if (slot.buffer && !may_be_written(slot) && slot.allocation.pointers.empty()) return false;
  if (slot.buffer.use_count() != 1)
    slot.buffer = std::make_shared<DeviceBuffer>(array.bytes().size());
  return true;
}

void Runner::load(std::shared_ptr<const Launch> launch, const std::stop_token& stop) {
  launch_ = std::move(launch);
  use_device(gpu_);
  first_ms_.reset();
  load_code(stop);

  slots_.resize(launch_->allocations.size());
  uint64_t kept_bytes = 0;
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].allocation != launch_->allocations[i])
      slots_[i] = {.allocation = launch_->allocations[i]};
    slots_[i].is_texture = is_texture(*launch_, i);
    if (slots_[i].initial) kept_bytes += slots_[i].initial->bytes().size();
  }
  std::erase_if(lent_, [](const auto& buffer) { return buffer.use_count() == 1; });
  if (kept_bytes < launch_->array_bytes()) {
    check_fits(*launch_, free_memory() + kept_bytes, tr("the GPU's"));
    check_fits(*launch_, available_memory() + kept_bytes, tr("this computer's"), 1);
  }

  // Allocations that hold pointers are filled last, when all the addresses are known.
  for (Slot& slot : slots_) {
    if (allocate(slot, stop) && slot.allocation.pointers.empty())
      slot.buffer->upload(slot.initial->bytes());
  }
  const PointerValue value_of = pointer_values();
  for (const Slot& slot : slots_) {
    if (slot.allocation.pointers.empty()) continue;
    Array content = *slot.initial;
    write_pointers(slot.allocation.pointers, value_of, content.bytes());
    slot.buffer->upload(content.bytes());
  }
  spec_ = {launch_->grid, launch_->block, launch_->shared_bytes, {}};
  for (size_t i = 0; i < launch_->parameters.size(); ++i) {
    std::vector<uint8_t>& bytes = spec_.arguments.emplace_back(launch_->parameters[i].bytes);
    // The driver reads as many bytes as the kernel declares.
    if (launch_->code.has_ptx())
      bytes.resize(build_->module->variables[build_->kernel->parameters[i]].bytes);
    write_pointers(launch_->parameters[i].pointers, value_of, bytes);
  }
}

double Runner::run() {
  use_device(gpu_);
  return first_ms_.emplace(launch_->code.has_ptx() ? kernel_->run(spec_) : blas_->run(gemm()));
}

FetchedArrays Runner::fetch() {
  use_device(gpu_);
  FetchedArrays fetched;
  for (const Slot& slot : slots_) {
    fetched.arrays.push_back(slot.initial);
    fetched.buffers.push_back(slot.allocation.is_output ? lent_.emplace_back(slot.buffer)
                                                        : nullptr);
    if (!may_be_written(slot)) continue;
    const auto array = std::make_shared<Array>(slot.initial->type(), slot.initial->shape());
    slot.buffer->download(array->bytes());
    fetched.arrays.back() = array;
  }
  return fetched;
}

Timing Runner::measure(double most_seconds, const std::stop_token& stop) {
  use_device(gpu_);
  if (!launch_->code.has_ptx()) return blas_->measure(gemm(), most_seconds, stop);
  return kernel_->measure(spec_, {most_seconds, std::exchange(first_ms_, std::nullopt)}, stop);
}

BlockLog Runner::log_blocks(const std::stop_token& stop) {
  check_block_count(*launch_);
  use_device(gpu_);
  Kernel logged(gpu_, with_block_log(*build_), build_->kernel->name);
  set_variables(logged);
  return cuda::log_blocks(logged, *kernel_, measure(seconds_of_logging, stop).median_ms, spec_,
                          gpu_.profile.sms, stop);
}

RoundTrip Runner::round_trip(HostMemory memory) {
  use_device(gpu_);
  std::vector<TransferredArray> arrays;
  arrays.reserve(slots_.size());
  for (const Slot& slot : slots_) {
    arrays.push_back({.bytes = slot.initial->bytes(),
                      .pointers = slot.allocation.pointers,
                      .is_copied_in = slot.allocation.content.fill != Fill::unset,
                      .is_copied_out = slot.allocation.is_output});
  }
  return cuda::round_trip(*kernel_, spec_, launch_->parameters, arrays, pointer_values(), memory);
}

}  // namespace warpscope::cuda
