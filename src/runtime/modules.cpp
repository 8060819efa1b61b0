#include "runtime/modules.h"

#include <algorithm>

#include "program/recorded.h"
#include "ptx/parser.h"
#include "runtime/runtime.h"
#include "sim/linker.h"

namespace warpscope::runtime {
namespace {

using Kind = Allocations::Kind;

/// Why the GPU cannot load any of a file's images.
Failure no_image_fits(const UnitDescription& description, const arch::GpuProfile& gpu) {
  std::vector<std::string> names;
  names.reserve(description.images.size());
  for (const CodeImage& image : description.images)
    names.push_back((image.is_ptx ? "compute_" : "sm_") + image.target.text());
  return Failure(
      cudaErrorNoKernelImageForDevice,
      tr("{} was compiled for {}, but the {} has compute capability {} and cannot run that code. "
         "Build it with -arch=sm_{}.",
         description.unit.file, join(names, ", "), gpu.card, gpu.generation.capability_text(),
         gpu.generation.capability));
}

bool may_load_pointer(const sim::Op& op) {
  return (op.role == sim::Role::load || op.role == sim::Role::atomic) && op.element_bytes == 8 &&
         op.space != ptx::Space::param && op.space != ptx::Space::local &&
         op.space != ptx::Space::shared && !op.instruction->has("f64");
}

}  // namespace

void Modules::describe(UnitDescription description) {
  const BuiltFrom& built_from = description.built_from;
  if (RunWriter* const writer = runtime_.journal.writer()) writer->add(built_from);
  sources_.insert(built_from.sources.begin(), built_from.sources.end());
  described_.reset();
  if (!description.images.empty()) described_ = std::move(description);
}

LiveModule& Modules::add() {
  return modules_.emplace_back(LiveModule{.description = std::exchange(described_, {})});
}

void Modules::add_kernel(LiveModule& module, const void* on_host, std::string symbol) {
  LiveKernel& kernel = kernels_[on_host];
  kernel.module = &module;
  kernel.symbol = std::move(symbol);
}

void Modules::add_variable(LiveModule& module, const void* on_host, std::string symbol) {
  variables_[on_host] = {&module, std::move(symbol)};
}

void Modules::load(LiveModule& module) {
  if (module.code) return;
  if (!module.description)
    fail(
        "A part of the program was compiled by nvcc itself, and has no code for the emulator. "
        "Delete its objects, and build it again with NVCC=\"warpscope nvcc\".");
  const UnitDescription& description = *module.description;
  const int capability = runtime_.gpu.generation.capability;
  const auto image = choose_image(description.images, capability);
  if (!image) throw no_image_fits(description, runtime_.gpu);
  module.unit = std::make_shared<CompiledUnit>(description.unit_with(*image));
  std::map<int, std::map<std::string, int>> registers;
  if (!image->is_ptx && (image->fits(capability) ||
                         image->target.capability == runtime_.tools.nearest_target(capability)))
    registers[capability] = description.registers.at(image->target.text());
  module.builds = std::make_shared<UnitCode>(runtime_.tools, module.unit,
                                             UnitCode::Use::running_program, std::move(registers));
  module.code = std::make_shared<const sim::ModuleCode>(
      std::make_shared<const ptx::Module>(ptx::parse(module.unit->ptx, "")));
  module.id = runtime_.device.load(module.code);
  module.number = loaded_++;
  if (RunWriter* const writer = runtime_.journal.writer()) writer->add(*module.unit);
  for (const auto& [on_host, symbol] : module.managed)
    *on_host = variable_in(module, symbol, true).data;
}

LiveAllocation& Modules::variable_in(LiveModule& module, const std::string& symbol,
                                     bool is_managed) {
  LiveAllocation*& known = module.variables[symbol];
  if (known != nullptr) return *known;
  const ptx::Variable* const declared = module.code->module().find_variable(symbol);
  require(declared != nullptr, cudaErrorInvalidSymbol);
  LiveAllocation variable;
  variable.name = ptx::source_name(symbol);
  variable.bytes = std::max<uint64_t>(declared->bytes, 1);
  variable.symbol = symbol;
  variable.kind = is_managed                                ? Kind::managed
                  : declared->space == ptx::Space::constant ? Kind::constant
                                                            : Kind::variable;
  std::vector<uint8_t> first = runtime_.device.variable(module.id, symbol);
  if (variable.kind == Kind::constant) {
    known = &runtime_.allocations.add(variable);
    std::ranges::copy(first, known->data);
  } else {
    known = &runtime_.allocations.adopt(variable, *runtime_.device.address_of(module.id, symbol));
  }
  known->version = 0;
  first.resize(std::min(first.size(), declared->initial.size()));
  first.shrink_to_fit();
  first_values_[known] = std::move(first);
  return *known;
}

SharedText Modules::source_of(const LiveKernel& kernel) {
  const Sources& own = kernel.module->description->built_from.sources;
  if (const auto found = own.find(kernel.file); found != own.end()) return found->second;
  if (!library_sources_.contains(kernel.file))
    library_sources_.emplace(kernel.file, runtime_.host_code.source(kernel.file));
  return library_sources_.at(kernel.file);
}

void Modules::prepare(LiveKernel& kernel) {
  LiveModule& module = *kernel.module;
  load(module);
  const ptx::Module& code = module.code->module();
  kernel.launch = runtime_.device.launch_of(module.id, kernel.symbol);
  kernel.constants_version = module.constants_version;
  const sim::Program& program = *kernel.launch.program;
  kernel.unit = module.number;
  kernel.number = prepared_++;
  const std::string& file = program.kernel().file;
  kernel.file = (fs::path(module.unit->folder) / (file.empty() ? module.unit->file : file))
                    .lexically_normal();
  kernel.source = source_of(kernel);
  kernel.is_of_library = runtime_.tools.is_library_file(kernel.file);
  kernel.name = name_of(kernel);
  kernel.code = std::make_shared<ProgramCode>(module.builds, kernel);
  kernel.may_load_pointers = std::ranges::any_of(program.ops, may_load_pointer);
  kernel.most_dynamic_shared = std::min(48 << 10, runtime_.gpu.generation.shared_per_block()) -
                               static_cast<int>(program.static_shared_bytes);
  for (const uint32_t index :
       sim::reach_of(code, {.kind = ptx::Operand::Kind::function,
                            .index = sim::kernel_called(code, kernel.symbol)})
           .variables) {
    const ptx::Variable& variable = code.variables[index];
    if (variable.space == ptx::Space::global || variable.space == ptx::Space::constant)
      kernel.variables.push_back(&variable_in(module, variable.name));
  }
  if (RunWriter* const writer = runtime_.journal.writer())
    writer->add(static_cast<const ProgramKernel&>(kernel));
}

LiveKernel& Modules::kernel(const void* on_host) {
  const auto found = kernels_.find(on_host);
  if (found == kernels_.end())
    throw Failure(cudaErrorInvalidResourceHandle, tr("The function is not a kernel."));
  if (!found->second.code) prepare(found->second);
  return found->second;
}

LiveAllocation& Modules::variable(const void* on_host) {
  const auto found = variables_.find(on_host);
  if (found != variables_.end()) {
    load(*found->second.first);
    return variable_in(*found->second.first, found->second.second);
  }
  LiveAllocation* const managed = runtime_.allocations.find(on_host);
  if (managed != nullptr && managed->kind == Kind::managed && !managed->symbol.empty())
    return *managed;
  throw Failure(cudaErrorInvalidSymbol,
                tr("It needs a __device__ or __constant__ variable itself, without & or quotes."));
}

std::string Modules::variable_name(const void* on_host) const {
  const auto found = variables_.find(on_host);
  return found == variables_.end() ? "" : ptx::source_name(found->second.second);
}

void Modules::refresh_constants(LiveKernel& kernel) {
  LiveModule& module = *kernel.module;
  for (const LiveAllocation* const variable : kernel.variables) {
    if (variable->kind != Kind::constant ||
        std::exchange(module.constant_versions[variable], variable->version) == variable->version)
      continue;
    runtime_.device.set_variable(module.id, variable->symbol, {variable->data, variable->bytes});
    ++module.constants_version;
  }
  if (std::exchange(kernel.constants_version, module.constants_version) != module.constants_version)
    kernel.launch.constants = runtime_.device.launch_of(module.id, kernel.symbol).constants;
}

int Modules::registers_of(LiveKernel& kernel) {
  const arch::Generation& generation = runtime_.gpu.generation;
  if (!kernel.registers)
    kernel.registers =
        std::min(kernel.code->registers(generation.capability), generation.registers_per_thread);
  return *kernel.registers;
}

void Modules::reset() {
  for (const auto& [variable, first] : first_values_) {
    std::fill(std::ranges::copy(first, variable->data).out, variable->data + variable->bytes, 0);
    ++variable->version;
  }
}

}  // namespace warpscope::runtime
