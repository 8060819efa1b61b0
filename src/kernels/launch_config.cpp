#include "kernels/launch_config.h"

#include <algorithm>
#include <utility>

#include "arch/limits.h"
#include "base/error.h"
#include "base/text.h"
#include "data/face_factors.h"
#include "launch/limits.h"

namespace warpscope {
namespace {

void check_block(const KernelSpec& kernel, Dim3 block) {
  check_not_empty({}, block);
  if (!kernel.has_size()) return;
  if (block.z != 1 || (kernel.is_linear() && block.y != 1)) {
    fail("{} has {} blocks, and cannot use {}. Give the block as {}.", kernel.name,
         kernel.is_linear() ? "1-D" : "2-D", extent_text(block),
         kernel.is_linear() ? tr("one number") : "XxY");
  }
  if (block.x % kernel.block_step != 0) {
    fail("{} cannot use a block {} wide. Give a multiple of {}.", kernel.name, block.x,
         kernel.block_step);
  }
}

void define_names(ResolvedLaunch& launch) {
  const LaunchConfig& config = launch.config;
  const KernelSpec& kernel = launch.kernel();
  for (const char letter : kernel.sides)
    launch.names[std::string(1, letter)] = config.size.side(letter);
  launch.names["BLOCK_X"] = config.block.x;
  launch.names["BLOCK_Y"] = config.block.y;
  for (const Option& option : kernel.options) launch.names[option.name] = option.value;
  const auto smaller = std::ranges::find_if(kernel.smaller_defaults, [&](const auto& defaults) {
    return uint64_t{config.size.m} * config.size.n <= defaults.up_to * defaults.up_to;
  });
  if (smaller != kernel.smaller_defaults.end()) {
    for (const auto& [name, value] : smaller->values) launch.names[name] = value;
  }

  for (const std::string& define : config.defines) {
    const auto parts = split(define, '=');
    const auto option = std::ranges::find(kernel.options, parts.front(), &Option::name);
    if (option == kernel.options.end()) {
      launch.code.defines.push_back(define);
      continue;
    }
    const auto value = parse_number<int>(parts.back());
    if (!value || *value < option->least || *value > option->most) {
      fail("-D {} is out of range. Give a whole number from {} to {}.", define, option->least,
           option->most);
    }
    launch.names[option->name] = *value;
  }
  // Only the names that the source uses, so that no other change makes it compile again.
  for (const auto& [name, value] : launch.names) {
    if (kernel.has_size() && name.size() > 1 && kernel.source.find(name) != std::string::npos) {
      launch.code.defines.insert(launch.code.defines.begin(), fmt::format("{}={}", name, value));
    }
  }
}

void check_rules(const ResolvedLaunch& launch) {
  Names names = launch.names;
  names["CAPABILITY"] = launch.gpu.generation.capability;
  for (const Rule& rule : launch.kernel().rules) {
    if (evaluate(rule.test, names) == 0)
      fail("{} cannot run with blocks of {}. {}", launch.name, extent_text(launch.block),
           looked_up(rule.complaint));
  }
}

bool multiplies_to_picture(const ResolvedLaunch& launch) {
  const LaunchConfig& config = launch.config;
  return config.makes_picture && launch.kernel().sides == "MNK" && config.inputs.empty() &&
         std::max({config.size.m, config.size.n, config.size.k}) <= longest_face_side;
}

Argument work_out(const ResolvedLaunch& launch, size_t index) {
  const ParameterSpec& parameter = launch.kernel().parameters[index];
  Argument argument = parameter.argument;
  if (!parameter.value_formula.empty()) {
    argument.value.resize(bytes_of(parameter.type));
    encode_element(parameter.type,
                   static_cast<double>(evaluate(parameter.value_formula, launch.names)),
                   argument.value.data());
  }
  if (parameter.shape_formulas.empty()) return argument;
  ArraySpec& array = *argument.array;
  for (const std::string& formula : parameter.shape_formulas)
    array.shape.push_back(evaluate(formula, launch.names));
  if (array.fill == Fill::random && launch.config.small_integers) array.fill = Fill::small_integers;
  if (array.fill == Fill::random && multiplies_to_picture(launch))
    array.fill = parameter.shape_formulas.back() == "K" ? Fill::face_factor : Fill::face_basis;
  const auto given = launch.config.inputs.find(index);
  if (given != launch.config.inputs.end() && given->second.shape == array.shape)
    array = given->second;
  return argument;
}

void add_attachments(ResolvedLaunch& launch) {
  const KernelSpec& kernel = launch.kernel();
  const auto allocation_of = [&](size_t parameter) {
    return launch.parameters[parameter].as_pointer()->allocation;
  };
  const auto count = [&](const std::string& formula) {
    return formula.empty() ? 0 : static_cast<uint64_t>(evaluate(formula, launch.names));
  };
  launch.title = kernel.title;
  launch.function = kernel.function;
  if (kernel.has_size()) launch.problem = {kernel.sides, launch.config.size};
  launch.derived = {!launch.config.grid, static_cast<uint32_t>(count(kernel.shared_formula))};
  launch.work = {static_cast<double>(count(kernel.flops_formula)),
                 static_cast<double>(count(kernel.bytes_formula)), kernel.precision};
  if (!kernel.idea.empty()) launch.step = {kernel.idea, kernel.follows, kernel.new_lines};
  launch.guesswork = kernel.guesswork;
  launch.argument_texts = kernel.argument_texts;
  launch.stated_launch = kernel.stated_launch;
  launch.host_limits = kernel.host_limits;
  if (kernel.is_cublas) launch.code.form = CublasGemm();
  if (!kernel.is_edited) launch.published_registers = kernel.published_registers;
  if (kernel.covered) {
    const size_t covered = allocation_of(*kernel.covered);
    const Shape& shape = launch.allocations[covered].content.shape;
    launch.coverage = {covered,
                       rows_of(shape),
                       columns_of(shape),
                       launch.block,
                       kernel.x_runs_down,
                       {count(kernel.per_thread[0]), count(kernel.per_thread[1])}};
  }
  if (kernel.reference.empty()) return;
  launch.reference = {kernel.reference, allocation_of(*kernel.output), kernel.expected,
                      launch.names};
}

}  // namespace

LaunchConfig default_config(std::shared_ptr<const KernelSpec> kernel, arch::GpuProfile gpu) {
  LaunchConfig config{.size = kernel->pictured_size, .block = kernel->block, .gpu = std::move(gpu)};
  // An old card cannot run the largest default blocks.
  while (config.block.y > 1 &&
         std::cmp_greater(config.block.volume(), config.gpu.generation.threads_per_block)) {
    config.block = {config.block.x / 2, config.block.y / 2};
  }
  config.kernel = std::move(kernel);
  return config;
}

LaunchConfig on_the_board(LaunchConfig config) {
  const KernelSpec& kernel = *config.kernel;
  if (!kernel.has_size()) fail("The board preset is for built-in kernels. Choose one of those.");
  if (kernel.rules.empty())
    config.block = kernel.is_linear() ? Dim3{std::max(kernel.block_step, 8U)} : Dim3{4, 4};
  config.size =
      parse_size(kernel.is_linear() ? std::to_string(2 * config.block.x) : "8", kernel.sides);
  config.small_integers = true;
  config.inputs.clear();
  config.grid.reset();
  return config;
}

Dim3 grid_for_block(Dim3 grid, Dim3 old_block, Dim3 new_block) {
  if (new_block.volume() == 0) return grid;
  for (const auto side : {&Dim3::x, &Dim3::y, &Dim3::z}) {
    grid.*side = std::min<uint64_t>(
        ceil_div(uint64_t{grid.*side} * old_block.*side, new_block.*side), UINT32_MAX);
  }
  return grid;
}

std::pair<std::vector<Parameter>, std::vector<Allocation>> lay_out(
    const std::vector<Argument>& arguments, std::optional<size_t> output) {
  std::vector<Parameter> parameters;
  std::vector<Allocation> allocations;
  for (const Argument& argument : arguments) {
    const bool is_output = output == parameters.size();
    Parameter& parameter = parameters.emplace_back(argument.name, argument.value);
    if (!argument.array) continue;
    parameter.bytes.resize(sizeof(uint64_t));
    parameter.pointers = {{0, allocations.size(), argument.offset, argument.is_texture}};
    allocations.push_back({argument.name, *argument.array, is_output, {}, argument.members});
  }
  return {std::move(parameters), std::move(allocations)};
}

DeviceCode module_of(const std::shared_ptr<const KernelSpec>& kernel,
                     const LaunchConfig& settings) {
  return {.file = kernel->file,
          .source = kernel->source,
          .defines = settings.defines,
          .form = CudaSource{settings.include_folders, kernel->origin.allowed_headers},
          .is_trusted = kernel->is_trusted()};
}

std::shared_ptr<const ResolvedLaunch> resolve(const LaunchConfig& config, CardLimits limits) {
  const KernelSpec& kernel = *config.kernel;
  check_size(config.size, kernel.sides);
  check_block(kernel, config.block);
  const auto launch = std::make_shared<ResolvedLaunch>();
  launch->config = config;
  launch->name = kernel.name;
  launch->code = module_of(config.kernel, {.include_folders = config.include_folders});
  launch->entry = kernel.entry;
  launch->block = config.block;
  launch->gpu = config.gpu;
  launch->instruction_budget = config.instruction_budget;
  define_names(*launch);
  std::vector<Argument> arguments;
  arguments.reserve(kernel.parameters.size());
  for (size_t index = 0; index < kernel.parameters.size(); ++index)
    arguments.push_back(work_out(*launch, index));
  std::tie(launch->parameters, launch->allocations) = lay_out(arguments, kernel.output);
  add_attachments(*launch);
  launch->shared_bytes = std::max(config.shared_bytes, launch->derived.shared_bytes);
  if (const Launch* const recorded = kernel.recorded()) {
    launch->code.form = recorded->code.form;
    launch->entry = recorded->entry;
    launch->parameters = recorded->parameters;
    launch->allocations = recorded->allocations;
    launch->variables = recorded->variables;
    launch->address_space = recorded->address_space;
    launch->is_cooperative = recorded->is_cooperative;
    launch->is_known_to_end = recorded->is_known_to_end;
  }

  if (const auto& coverage = launch->coverage) {
    const Dim3 last = coverage->block_of({coverage->rows - 1, coverage->columns - 1});
    launch->grid = {last.x + 1, last.y + 1};
  }
  launch->grid = config.grid.value_or(launch->grid);
  check_not_empty(launch->grid, launch->block);
  if (limits == CardLimits::checked)
    check_launch(config.gpu, launch->grid, config.block, config.shared_bytes);
  check_rules(*launch);
  return launch;
}

}  // namespace warpscope
