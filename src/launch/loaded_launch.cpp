#include "launch/loaded_launch.h"

#include <algorithm>

#include "launch/limits.h"

namespace warpscope {
namespace {

/// Makes a texture of each allocation that is used as one, and returns the function that gives each
/// pointer its value.
PointerValue place_pointers(const Launch& launch, std::vector<uint64_t> addresses,
                            std::vector<sim::Texture>& textures) {
  for (size_t i = 0; launch.address_space && i < addresses.size(); ++i)
    addresses[i] = launch.allocations[i].address;
  std::map<size_t, uint64_t> handles;
  const auto make_textures = [&](const std::vector<Pointer>& pointers) {
    for (const Pointer& pointer : pointers) {
      if (!pointer.is_texture || !handles.emplace(pointer.allocation, textures.size() + 1).second)
        continue;
      const Shape& shape = launch.allocations.at(pointer.allocation).content.shape;
      textures.emplace_back(addresses[pointer.allocation], columns_of(shape), rows_of(shape));
    }
  };
  for (const Parameter& parameter : launch.parameters) make_textures(parameter.pointers);
  for (const Allocation& allocation : launch.allocations) make_textures(allocation.pointers);
  return [addresses, handles](const Pointer& pointer) {
    return pointer.is_texture ? handles.at(pointer.allocation)
                              : addresses.at(pointer.allocation) + pointer.offset;
  };
}

sim::Buffer buffer_of(const Allocation& allocation, const std::shared_ptr<Array>& array,
                      const PointerValue& value_of) {
  sim::Buffer buffer{.name = allocation.name,
                     .bytes = allocation.content.bytes(),
                     .element_bytes = static_cast<uint32_t>(bytes_of(allocation.content.type)),
                     .owner = array};
  buffer.written = allocation.written;
  if (array) {
    write_pointers(allocation.pointers, value_of, array->bytes());
    buffer.data = array->bytes().data();
  } else {
    buffer.generate = [allocation, value_of](uint64_t offset, std::span<uint8_t> out) {
      allocation.content.generate(offset, out);
      write_pointers(allocation.pointers, value_of, out, offset);
    };
  }
  return buffer;
}

/// The addresses in the launch's data keep their values, which become aliases on this device.
void restore_addresses(const Launch& launch, const std::vector<uint64_t>& addresses,
                       sim::Device::ModuleId module, sim::Device& device,
                       sim::DeviceLaunch& running) {
  const AddressSpace& space = *launch.address_space;
  sim::GlobalMemory& memory = device.memory();
  for (size_t i = 0; i < addresses.size(); ++i)
    memory.add_alias(launch.allocations[i].address, addresses[i]);
  for (const auto& [symbol, alias] : space.variables) {
    if (const auto address = device.address_of(module, symbol)) memory.add_alias(alias, *address);
  }
  for (const auto& [alias, name] : space.freed)
    memory.add_alias(alias, memory.add({.name = name, .is_freed = true}));
  running.textures = space.textures;
  for (sim::Texture& texture : running.textures) texture.address = memory.resolved(texture.address);
  running.heap = space.heap;
  running.grid_barrier = 0;
}

}  // namespace

std::optional<size_t> LoadedLaunch::allocation_at(uint64_t address) const {
  const auto base = std::ranges::find(addresses, sim::region_address(sim::region_of(address)));
  return base == addresses.end() ? std::nullopt : std::optional<size_t>(base - addresses.begin());
}

uint64_t instruction_budget(const Launch& launch) {
  if (launch.instruction_budget != sim::default_instruction_budget)
    return launch.instruction_budget;
  const uint64_t usual = sim::budget_for_warps(ceil_div(launch.block.volume(), warp_size));
  if (!launch.coverage) return usual;
  // If the work of a thread is known, the budget grows with it, so that a debug build can finish.
  constexpr double instructions_for_a_flop = 64;
  const Coverage& coverage = *launch.coverage;
  const double elements_a_thread =
      1.0 * coverage.block_rows() * coverage.block_columns() / launch.block.volume();
  return usual +
         static_cast<uint64_t>(instructions_for_a_flop * elements_a_thread * launch.work.flops /
                               (1.0 * coverage.rows * coverage.columns));
}

std::vector<std::shared_ptr<Array>> make_arrays(const Launch& launch, const std::stop_token& stop) {
  std::vector<std::shared_ptr<Array>> arrays;
  arrays.reserve(launch.allocations.size());
  for (const Allocation& allocation : launch.allocations)
    arrays.push_back(std::make_shared<Array>(allocation.content.make(stop)));
  return arrays;
}

void configure(sim::DeviceLaunch& running, const arch::GpuProfile& gpu, Dim3 grid, Dim3 block,
               uint32_t shared_bytes) {
  running.grid = grid;
  running.block = block;
  running.dynamic_shared_bytes = shared_bytes;
  running.generation = gpu.generation;
  running.sm_count = std::max(gpu.sms, 1);
}

std::span<uint8_t> set_parameter(sim::DeviceLaunch& running, size_t index,
                                 std::span<const uint8_t> bytes) {
  const sim::Extent& extent = running.program->parameters[index];
  const auto place = std::span(running.parameters).subspan(extent.offset, extent.bytes);
  std::copy_n(bytes.begin(), std::min(bytes.size(), place.size()), place.begin());
  return place;
}

LoadedLaunch load_launch(const Launch& launch, const Build& build,
                         const std::vector<std::shared_ptr<Array>>* arrays) {
  using Variables = sim::Device::Variables;
  // Scene files hold addresses, so the order stays: the kernel's variables, then the allocations.
  sim::Device device(arrays == nullptr ? Variables::virtual_only : Variables::real,
                     launch.address_space ? sim::first_repeated_region : sim::first_buffer_region);
  const sim::Device::ModuleId module = device.load(build.code);
  sim::DeviceLaunch running = device.launch_of(module, build.kernel->name);
  std::vector<uint64_t> addresses(launch.allocations.size());
  for (uint64_t& address : addresses) address = device.memory().add({});
  for (const auto& [symbol, bytes] : launch.variables) {
    // One build may have optimised away a variable that another has.
    if (build.module->find_variable(symbol) != nullptr) device.set_variable(module, symbol, bytes);
  }
  if (!launch.variables.empty()) running = device.launch_of(module, build.kernel->name);

  check_compiled_launch(launch, build, running.program->static_shared_bytes);
  configure(running, launch.gpu, launch.grid, launch.block, launch.shared_bytes);
  running.instruction_budget = instruction_budget(launch);
  running.renews_budget = launch.instruction_budget == sim::default_instruction_budget;

  const PointerValue value_of = place_pointers(launch, addresses, running.textures);
  for (size_t i = 0; i < addresses.size(); ++i) {
    device.memory().replace(
        addresses[i],
        buffer_of(launch.allocations[i], arrays != nullptr ? (*arrays)[i] : nullptr, value_of));
  }
  if (launch.address_space) restore_addresses(launch, addresses, module, device, running);
  if (launch.is_cooperative) running.grid_barrier = device.add_grid_barrier();
  for (size_t i = 0; i < launch.parameters.size(); ++i) {
    const Parameter& parameter = launch.parameters[i];
    write_pointers(parameter.pointers, value_of, set_parameter(running, i, parameter.bytes));
  }
  return {std::move(device), std::make_shared<const sim::DeviceLaunch>(std::move(running)),
          std::move(addresses)};
}

}  // namespace warpscope
