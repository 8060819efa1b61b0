#include "analysis/loaded_launch.h"

#include <algorithm>

#include "launch/limits.h"

namespace warpscope {
namespace {

/// Addresses, and a texture for each allocation that is used as one.
PointerValue place_pointers(const Launch& recorded, const std::vector<uint64_t>& addresses,
                            std::vector<sim::Texture>& textures) {
  std::map<size_t, uint64_t> handles;
  const auto make_textures = [&](const std::vector<Pointer>& pointers) {
    for (const Pointer& pointer : pointers) {
      if (!pointer.is_texture || !handles.emplace(pointer.allocation, textures.size() + 1).second)
        continue;
      const Shape& shape = recorded.allocations.at(pointer.allocation).content.shape;
      textures.emplace_back(addresses[pointer.allocation], columns_of(shape), rows_of(shape));
    }
  };
  for (const Parameter& parameter : recorded.parameters) make_textures(parameter.pointers);
  for (const Allocation& allocation : recorded.allocations) make_textures(allocation.pointers);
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

/// The pointers in a program's data keep their values, which become aliases on this device.
void restore(const ProgramState& program, const std::vector<uint64_t>& addresses,
             sim::Device::ModuleId module, sim::Device& device, sim::DeviceLaunch& launch) {
  sim::GlobalMemory& memory = device.memory();
  for (size_t i = 0; i < addresses.size(); ++i)
    memory.add_alias(program.addresses[i], addresses[i]);
  for (const auto& [symbol, alias] : program.variables) {
    if (const auto address = device.address_of(module, symbol)) memory.add_alias(alias, *address);
  }
  for (const auto& [alias, name] : program.freed)
    memory.add_alias(alias, memory.add({.name = name, .is_freed = true}));
  launch.textures = program.textures;
  for (sim::Texture& texture : launch.textures) texture.address = memory.resolved(texture.address);
  launch.heap = program.heap;
  launch.grid_barrier = program.is_cooperative ? device.add_grid_barrier() : 0;
}

}  // namespace

std::optional<size_t> LoadedLaunch::allocation_at(uint64_t address) const {
  const auto base = std::ranges::find(addresses, sim::region_address(sim::region_of(address)));
  return base == addresses.end() ? std::nullopt : std::optional<size_t>(base - addresses.begin());
}

uint64_t instruction_budget(const Launch& recorded) {
  if (recorded.instruction_budget != sim::default_instruction_budget)
    return recorded.instruction_budget;
  const uint64_t usual = sim::budget_for_warps(ceil_div(recorded.block.volume(), warp_size));
  if (!recorded.extras.coverage) return usual;
  // Where a manifest says how much work a thread has, even unoptimised code gets enough for it.
  constexpr double instructions_for_a_flop = 64;
  const Coverage& coverage = *recorded.extras.coverage;
  const double elements_a_thread =
      1.0 * coverage.block_rows() * coverage.block_columns() / recorded.block.volume();
  return usual +
         static_cast<uint64_t>(instructions_for_a_flop * elements_a_thread * recorded.extras.flops /
                               (1.0 * coverage.rows * coverage.columns));
}

std::vector<std::shared_ptr<Array>> make_arrays(const Launch& recorded,
                                                const std::stop_token& stop) {
  std::vector<std::shared_ptr<Array>> arrays;
  arrays.reserve(recorded.allocations.size());
  for (const Allocation& allocation : recorded.allocations)
    arrays.push_back(std::make_shared<Array>(allocation.content.make(stop)));
  return arrays;
}

LoadedLaunch load_launch(const Launch& recorded, const Build& build,
                         const std::vector<std::shared_ptr<Array>>* arrays) {
  using Variables = sim::Device::Variables;
  // Scene files hold addresses, so the order stays: the kernel's variables, then the allocations.
  sim::Device device(arrays == nullptr ? Variables::virtual_only : Variables::real,
                     recorded.program ? sim::first_repeated_region : sim::first_buffer_region);
  const sim::Device::ModuleId module = device.load(build.code);
  sim::DeviceLaunch launch = device.launch_of(module, build.kernel->name);
  std::vector<uint64_t> addresses(recorded.allocations.size());
  for (uint64_t& address : addresses) address = device.memory().add({});
  for (const auto& [symbol, bytes] : recorded.variables) {
    // One build of a program may have optimised away what another has.
    if (!recorded.program || build.module->find_variable(symbol) != nullptr)
      device.set_variable(module, symbol, bytes);
  }
  if (!recorded.variables.empty()) launch = device.launch_of(module, build.kernel->name);

  const sim::Program& program = *launch.program;
  check_compiled_launch(recorded, build, program.static_shared_bytes);
  if (recorded.parameters.size() != program.parameters.size()) {
    fail("{} has {} parameters, and its manifest {}. Make them agree.", recorded.name,
         program.parameters.size(), recorded.parameters.size());
  }
  launch.grid = recorded.grid;
  launch.block = recorded.block;
  launch.dynamic_shared_bytes = recorded.shared_bytes;
  launch.generation = recorded.gpu.generation;
  launch.sm_count = std::max(recorded.gpu.sms, 1);
  launch.instruction_budget = instruction_budget(recorded);
  launch.renews_budget = recorded.instruction_budget == sim::default_instruction_budget;

  const PointerValue value_of = place_pointers(
      recorded, recorded.program ? recorded.program->addresses : addresses, launch.textures);
  for (size_t i = 0; i < addresses.size(); ++i) {
    sim::Buffer buffer =
        buffer_of(recorded.allocations[i], arrays != nullptr ? (*arrays)[i] : nullptr, value_of);
    if (recorded.program) buffer.written = recorded.program->written[i];
    device.memory().replace(addresses[i], std::move(buffer));
  }
  if (recorded.program) restore(*recorded.program, addresses, module, device, launch);
  for (size_t i = 0; i < recorded.parameters.size(); ++i) {
    const Parameter& parameter = recorded.parameters[i];
    const auto place = std::span(launch.parameters)
                           .subspan(program.parameters[i].offset, program.parameters[i].bytes);
    std::copy_n(parameter.bytes.begin(), std::min(parameter.bytes.size(), place.size()),
                place.begin());
    write_pointers(parameter.pointers, value_of, place);
  }
  return {std::move(device), std::make_shared<const sim::DeviceLaunch>(std::move(launch)),
          std::move(addresses)};
}

}  // namespace warpscope
