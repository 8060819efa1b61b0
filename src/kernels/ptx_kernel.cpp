#include "kernels/ptx_kernel.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.h"
#include "launch/element_types.h"
#include "sim/opcode.h"

namespace warpscope {
namespace {

using SourceKind = ptx::SourceType::Kind;
using OperandKind = ptx::Operand::Kind;

/// The accesses to global memory whose address derives from one parameter.
struct ParameterUse {
  const ptx::Instruction* access = nullptr;  ///< The first one, if there is any.
  bool is_read = false;
  bool is_written = false;
  bool is_converted = false;  ///< A `cvta` takes it, so it is certainly an address.
};

/// Follows a parameter through copies and additions, without regard to the order of instructions.
ParameterUse use_of(const ptx::Function& kernel, uint32_t parameter) {
  std::vector<bool> derives(kernel.registers.size());
  const auto is_derived = [&](const ptx::Operand& operand) {
    return operand.kind == OperandKind::reg && derives[operand.index];
  };
  ParameterUse use;
  const auto visit = [&](const ptx::Instruction& instruction) {
    using sim::Opcode;
    const Opcode opcode = sim::find_opcode(instruction.opcode);
    const auto& operands = instruction.operands;
    const auto address = std::ranges::find(operands, OperandKind::address, &ptx::Operand::kind);
    if (address == operands.end() || address->parts.empty()) {
      const bool passes_on =
          is_any_of(opcode, {Opcode::mov, Opcode::cvta, Opcode::add, Opcode::selp});
      if (operands.size() < 2) return false;
      if (opcode == Opcode::cvta && is_derived(operands[1])) use.is_converted = true;
      return (passes_on && std::ranges::any_of(std::span(operands).subspan(1), is_derived)) ||
             (opcode == Opcode::sub && is_derived(operands[1])) ||
             (opcode == Opcode::mad && is_derived(operands.back()));
    }
    const ptx::Operand& base = address->parts.front();
    if (base.kind == OperandKind::variable) return opcode == Opcode::ld && base.index == parameter;
    if (!is_derived(base)) return false;
    if (use.access == nullptr) use.access = &instruction;
    const bool writes =
        is_any_of(opcode, {Opcode::st, Opcode::atom, Opcode::red}) || instruction.has("store");
    use.is_written = use.is_written || writes;
    use.is_read = use.is_read || opcode != Opcode::st;
    return false;
  };
  // Each pass follows one more backward branch, and real code needs very few.
  constexpr int passes = 4;
  for (int pass = 0; pass < passes; ++pass) {
    for (const ptx::Instruction& instruction : kernel.body) {
      if (visit(instruction) && instruction.operands.front().kind == OperandKind::reg)
        derives[instruction.operands.front().index] = true;
    }
  }
  return use;
}

/// The type of `count` numbers, as in a `float4`.
ptx::SourceType numbers_of(SourceKind kind, int bytes, int count) {
  if (count == 1) return {.kind = kind, .bytes = bytes};
  ptx::SourceType type{.bytes = bytes * count, .members = ptx::SourceType::Members{kind, bytes}};
  for (int i = 0; i < count; ++i) type.members.names.push_back({'.', "xyzw"[i]});
  return type;
}

/// Reads "float const*" or "const float* __restrict__".
std::optional<ptx::SourceType> type_spelled(const std::string& spelling) {
  const std::string spaced = replace_all(spelling, "*", " ");
  std::vector<std::string> words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty() && word != "const" && word != "volatile" &&
        word.find("restrict") == std::string_view::npos)
      words.emplace_back(word);
  }
  const std::string name = join(words, " ");
  const auto element = element_type_called(name);
  const auto stars = std::ranges::count(spelling, '*');
  if (!element || stars > 1) return std::nullopt;
  const char letter = name_of(*element).front();
  ptx::SourceType type =
      numbers_of(letter == 'f'   ? SourceKind::real
                 : letter == 'i' ? SourceKind::signed_integer
                                 : SourceKind::unsigned_integer,
                 bytes_of(*element), std::isdigit(name.back()) != 0 ? name.back() - '0' : 1);
  type.is_pointer = stars == 1;
  type.is_const = spelling.find("const") < spelling.find('*');
  return type;
}

/// The parameters' types in a mangled name. It is empty for an `extern "C"` kernel.
std::vector<std::string> signature_of(const ptx::Function& kernel) {
  const std::string name = ptx::demangled(kernel.name);
  if (!name.ends_with(')')) return {};
  std::vector<std::string> types(1);
  int depth = 0;
  for (const char letter : name) {
    if (letter == ')' || letter == '>') --depth;
    if (letter == '(' && depth == 0) {
      types.assign(1, "");
    } else if (letter == ',' && depth == 1) {
      types.emplace_back();
    } else if (depth > 0) {
      types.back() += letter;
    }
    if (letter == '(' || letter == '<') ++depth;
  }
  return types;
}

/// Untyped loads and stores move floats if the kernel computes with any.
ptx::SourceType element_moved_by(const ptx::Instruction* access, const ptx::Function& kernel) {
  if (access == nullptr || access->types().empty()) return numbers_of(SourceKind::real, 4, 1);
  const ptx::Type type = access->types().back();
  const int bytes = std::clamp<int>(bytes_of(type), 1, 8);
  const bool computes_reals = std::ranges::any_of(kernel.body, [&](const ptx::Instruction& one) {
    return one.has(fmt::format("f{}", 8 * bytes));
  });
  const bool is_real =
      is_float(type) || (access->has(fmt::format("b{}", 8 * bytes)) && computes_reals);
  return numbers_of(is_real && bytes > 1 ? SourceKind::real
                    : bytes == 1         ? SourceKind::unsigned_integer
                                         : SourceKind::signed_integer,
                    bytes,
                    access->has("v4")   ? 4
                    : access->has("v2") ? 2
                                        : 1);
}

std::string name_in_ptx(const ptx::Variable& declared, size_t index) {
  const std::string numbered = fmt::format("param_{}", index);
  const bool is_plain = std::ranges::all_of(declared.name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  });
  return is_plain && !declared.name.ends_with(numbered) ? declared.name : numbered;
}

}  // namespace

std::vector<PtxParameter> describe_parameters(const ptx::Module& module,
                                              const ptx::Function& kernel,
                                              const std::vector<source::Parameter>& written) {
  const size_t count = kernel.parameters.size();
  const std::vector<std::string> signature = signature_of(kernel);
  std::vector<ParameterUse> uses;
  uses.reserve(count);
  for (const uint32_t parameter : kernel.parameters) uses.push_back(use_of(kernel, parameter));
  // A 64-bit offset also reaches an address. Where the pointers are converted, it stands out.
  const bool converts = std::ranges::any_of(uses, &ParameterUse::is_converted);

  std::vector<PtxParameter> parameters(count);
  for (size_t i = 0; i < count; ++i) {
    const ptx::Variable& declared = module.variables[kernel.parameters[i]];
    ptx::SourceVariable& variable = parameters[i].variable;
    const bool is_written = written.size() == count && !written[i].name.empty();
    variable.name = is_written ? written[i].name : name_in_ptx(declared, i);
    const std::string spelling = signature.size() == count ? signature[i]
                                 : is_written              ? written[i].type
                                                           : "";
    if (const auto type = type_spelled(spelling);
        type && std::cmp_equal(type->is_pointer ? 8 : type->bytes, declared.bytes)) {
      variable.type = *type;
      continue;
    }
    parameters[i].is_inferred = true;
    const ParameterUse& use = uses[i];
    if (declared.bytes == 8 && (spelling.find('*') != std::string::npos ||
                                (converts ? use.is_converted : use.access != nullptr))) {
      variable.type = element_moved_by(use.access, kernel);
      variable.type.is_pointer = true;
      variable.type.is_const = use.access != nullptr && !use.is_written;
    } else if (std::cmp_equal(declared.bytes, bytes_of(declared.type)) && declared.bytes <= 8) {
      variable.type =
          numbers_of(is_float(declared.type) ? SourceKind::real : SourceKind::signed_integer,
                     static_cast<int>(declared.bytes), 1);
    }
  }
  return parameters;
}

ptx::SourceType type_shown_by(const std::string& text, ptx::SourceType inferred, uint64_t bytes) {
  if (inferred.kind == SourceKind::other && !inferred.is_pointer) return inferred;
  if (!parse_number<double>(text)) {
    // A table has no element type of its own.
    const bool keeps_type = bytes != 8 || text.starts_with("0x") ||
                            (inferred.is_pointer && lower_case(text).ends_with(".csv"));
    return keeps_type ? inferred
                      : ptx::SourceType{.is_pointer = true, .is_const = inferred.is_const};
  }
  // PTX declares signed and unsigned integers alike.
  const bool is_real = inferred.kind == SourceKind::real && !inferred.is_pointer;
  return numbers_of(is_real                 ? SourceKind::real
                    : text.starts_with('-') ? SourceKind::signed_integer
                                            : SourceKind::unsigned_integer,
                    static_cast<int>(bytes), 1);
}

std::string outline_of(const ptx::Module& module, const ptx::Function& kernel,
                       const std::vector<ptx::SourceVariable>& parameters) {
  std::set<std::string> statements;
  for (const ptx::Instruction& instruction : kernel.body) {
    for (const ptx::Operand& operand : instruction.operands) {
      if (operand.name.starts_with("%tid."))
        statements.insert("threadIdx" + operand.name.substr(4));
      if (operand.name.starts_with("%ctaid."))
        statements.insert("blockIdx" + operand.name.substr(6));
      if (operand.kind == OperandKind::variable && module.variables[operand.index].is_extern)
        statements.insert("extern __shared__ char dynamic[]");
    }
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ParameterUse use = use_of(kernel, kernel.parameters[i]);
    if (use.is_written)
      statements.insert(parameters[i].name + (use.is_read ? "[0] += 1" : "[0] = 1"));
  }
  return fmt::format("__global__ void outline() {{ {}; }}",
                     join(std::vector(statements.begin(), statements.end()), "; "));
}

}  // namespace warpscope
