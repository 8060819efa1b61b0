#pragma once

#include <map>
#include <string>
#include <vector>

#include "ptx/type.h"

namespace warpscope::ptx {

/// PTX is NVIDIA's virtual instruction set, which NVRTC and nvcc produce from CUDA C++. This
/// library parses PTX text into a Module of variables and functions, whose instructions stay
/// exactly as they were written. The parser resolves names to indices and attaches source lines,
/// but gives no instruction a meaning: that is the job of the emulator's decoder.
///
/// An Operand is one argument of an instruction. Its kind says which members are used.
struct Operand {
  enum class Kind : uint8_t {
    sink,      ///< The placeholder `_`, which discards a result.
    reg,       ///< A register: `index` into Function::registers.
    integer,   ///< An integer literal in `value`.
    f32,       ///< A float literal, whose bits are in `value`.
    f64,       ///< A double literal, whose bits are in `value`.
    special,   ///< A special register with `name`, such as "%tid.x".
    variable,  ///< An address: `index` into Module::variables, plus `value` bytes.
    function,  ///< A function: `index` into Module::functions.
    label,     ///< A label: `index` into Function::labels.
    address,   ///< `[parts]`, where the first part is the base and `value` is the offset.
    list,      ///< `{parts}` or `(parts)`.
    pair,      ///< Two results, written `a|b`.
  };
  Kind kind = Kind::sink;
  bool negated = false;
  uint32_t index = 0;
  uint64_t value = 0;
  std::string name;
  std::vector<Operand> parts;
};

/// One instruction, such as `@%p1 ld.global.f32 %f1, [%rd2+4];`.
struct Instruction {
  std::string opcode;                  ///< For example "ld".
  std::vector<std::string> modifiers;  ///< For example {"global", "f32"}.
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  int line = 0;      ///< The line in the user's file; 0 if the code comes from a header.
  std::string text;  ///< The instruction as written, on one line.
  bool forbids_unrolling = false;  ///< The loop that starts here has the pragma "nounroll".

  /// The opcode with its modifiers, such as "ld.global.f32".
  std::string name() const;
  bool has(std::string_view modifier) const;
  /// The modifiers that are types, in order.
  std::vector<Type> types() const;
  Space space() const;
};

/// A variable in any state space, or a parameter.
struct Variable {
  /// A place in `initial` that holds an address.
  struct Pointer {
    uint64_t at;
    Operand target;
    bool generic;
    int only_byte;  ///< Which byte of the address is stored; -1 for the whole address.
  };

  std::string name;
  Space space = Space::global;
  Type type = Type::b8;
  uint64_t bytes = 0;
  uint32_t alignment = 1;
  bool is_extern = false;
  std::vector<uint8_t> initial;  ///< The first bytes of the initial value. The rest are zeros.
  std::vector<Pointer> pointers;
};

struct Register {
  std::string name;
  Type type;
};

struct Label {
  std::string name;
  std::optional<uint32_t> position;  ///< The index of the instruction that follows the label.
  std::vector<uint32_t> targets;     ///< For a table of branch targets, the indices of its labels.
};

/// A kernel or a device function.
struct Function {
  std::string name;
  std::string file;  ///< The file that the function is written in; empty if the PTX does not say.
  bool is_kernel = false;
  bool has_body = false;
  uint64_t most_threads = 0;         ///< The limit from __launch_bounds__; 0 for none.
  std::vector<uint32_t> parameters;  ///< This list and the next two index Module::variables.
  std::vector<uint32_t> results;
  std::vector<uint32_t> variables;
  std::vector<Register> registers;
  std::vector<Label> labels;
  std::vector<Instruction> body;
};

/// A section of debug information: bytes, some of which stand for symbols.
struct Section {
  std::vector<uint8_t> bytes;
  std::map<size_t, std::string> symbols;
};

/// All that one PTX file declares.
struct Module {
  bool is_debug = false;  ///< The module was compiled with -G.
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<std::string, Section> sections;

  /// Finds a global or constant variable. Returns null if there is none of that name.
  const Variable* find_variable(std::string_view symbol) const;
};

/// Returns the name that a mangled symbol has in the source: "tile" for "_ZZ6kernelE4tile", and
/// "scale<16>" for "_Z5scaleILi16EEvPf".
std::string source_name(const std::string& symbol);
/// "void scale<16>(float*)" for "_Z5scaleILi16EEvPf". A name that is not mangled stays as it is.
std::string demangled(const std::string& symbol);

}  // namespace warpscope::ptx
