#pragma once

#include <map>
#include <string>
#include <vector>

#include "ptx/type.h"

namespace warpscope::ptx {

struct Operand {
  enum class Kind : uint8_t {
    sink,      ///< `_`
    reg,       ///< `index` into Function::registers
    integer,   ///< `value`
    f32,       ///< `value` holds the bits
    f64,       ///< `value` holds the bits
    special,   ///< `name`, such as "%tid.x"
    variable,  ///< `index` into Module::variables, plus `value` bytes
    function,  ///< `index` into Module::functions
    label,     ///< `index` into Function::labels
    address,   ///< `[parts]`; the first part is the base, and `value` the offset
    list,      ///< `{parts}` or `(parts)`
    pair,      ///< `a|b`
  };
  Kind kind = Kind::sink;
  bool negated = false;
  uint32_t index = 0;
  uint64_t value = 0;
  std::string name;
  std::vector<Operand> parts;
};

struct Instruction {
  std::string opcode;                  ///< "ld"
  std::vector<std::string> modifiers;  ///< {"global", "f32"}
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  int line = 0;                    ///< in the user's file; 0 where the code comes from a header
  std::string text;                ///< as written, on one line
  bool forbids_unrolling = false;  ///< of the loop that starts here

  /// "ld.global.f32"
  std::string name() const;
  bool has(std::string_view modifier) const;
  /// The modifiers that are types, in order.
  std::vector<Type> types() const;
  Space space() const;
};

struct Variable {
  /// A place in `initial` that holds an address.
  struct Pointer {
    uint64_t at;
    Operand target;
    bool generic;
    int only_byte;  ///< -1 for the whole address
  };

  std::string name;
  Space space = Space::global;
  Type type = Type::b8;
  uint64_t bytes = 0;
  uint32_t alignment = 1;
  bool is_extern = false;
  std::vector<uint8_t> initial;  ///< may be shorter than `bytes`
  std::vector<Pointer> pointers;
};

struct Register {
  std::string name;
  Type type;
};

struct Label {
  std::string name;
  std::optional<uint32_t> position;  ///< index of the instruction that follows it
  std::vector<uint32_t> targets;     ///< for a table of branch targets: other labels
};

struct Function {
  std::string name;
  std::string file;  ///< that it is written in; empty where the PTX does not say
  bool is_kernel = false;
  bool has_body = false;
  uint64_t most_threads = 0;         ///< from __launch_bounds__; 0 for none
  std::vector<uint32_t> parameters;  ///< these three index Module::variables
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

struct Module {
  bool is_debug = false;  ///< compiled with -G
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<std::string, Section> sections;

  /// A global or constant one; null for none.
  const Variable* find_variable(std::string_view symbol) const;
};

/// "tile" for "_ZZ6kernelE4tile", and "scale<16>" for "_Z5scaleILi16EEvPf".
std::string source_name(const std::string& symbol);

}  // namespace warpscope::ptx
