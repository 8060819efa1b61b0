#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "base/dim3.h"
#include "kernels/source/unit.h"

namespace warpscope::source {

using TypeSizes = std::map<std::string, uint64_t, std::less<>>;

/// Which large sizes are made smaller, and how.
struct Scaling {
  double most = 0;
  uint64_t modulus = 1;               ///< A scaled size keeps its remainder modulo this.
  std::set<std::string_view> fixed;   ///< Names that are compiled into the device code.
  std::set<std::string_view> passed;  ///< The words in the launch statement.
};

/// Works out the values that the host code has at one place, without running it. It uses the
/// macros, and the nearest assignment to each variable.
class HostValues : private Evaluator {
 public:
  /// `place` is an index into the tokens of `file`. `types` has sizes that the compiler reported.
  HostValues(const Unit& unit, const File& file, size_t place, const TypeSizes* types = nullptr);

  /// After this call, a variable whose value is known only at run time counts as `value`.
  void assume_unknown(double value) { unknown_ = value; }
  /// Applies to the names that are evaluated after this call. Names already scaled stay scaled.
  void set_scaling(std::optional<Scaling> scaling) { scaling_ = std::move(scaling); }
  void set(std::string_view name, double value) {
    known_[name] = {{value, value == std::trunc(value)}};
  }

  std::optional<double> number(Tokens expression);
  /// Evaluates a number, a dim3, or a variable that holds either.
  std::optional<Dim3> extent(Tokens expression);

  /// Where a pointer points within an allocation from cudaMalloc or a similar function.
  struct Pointer {
    double allocated_bytes;
    double offset = 0;  ///< In elements of the pointer's type.
  };
  std::optional<Pointer> pointer(Tokens expression);

  /// The type that the pointer `name` is declared with, without its stars.
  std::string type_of(std::string_view name) const;

  /// Whether the latest result rests on an assumption or has been scaled.
  bool was_guessed() const { return assumptions_ + scalings_ > 0; }
  /// For each scaled name, the value in the file and the value after scaling.
  const std::map<std::string_view, std::pair<double, double>>& scaled() const { return scaled_; }
  /// The numbers that anything has been divided by so far.
  const std::set<double>& divisors() const { return divisors_; }

 private:
  struct Known {
    Value value;
    bool is_assumed = false;
  };
  struct Layout {
    double bytes = 0;
    int alignment = 1;
  };
  struct Declared {
    Tokens type;
    size_t stars;
    Tokens after;  ///< The tokens that follow the name.
  };

  void begin_evaluation();
  Value take_named(Tokens& rest) override;
  void on_operation(std::string_view symbol, double right, double /*result*/) override {
    if (symbol == "/") divisors_.insert(right);
  }
  Value variable(std::string_view name);
  Value scale(std::string_view name, Value value, Tokens definition);
  Value side(std::string_view name, size_t axis);
  Value call(std::string_view name, const std::vector<Tokens>& arguments);
  Pointer follow_pointer(Tokens expression);
  /// Finds the nearest `name` for which `fits(token before, tokens after)` holds, preferring an
  /// earlier one, and returns the tokens after it. A match in another function is an assumption.
  template <class Fits>
  std::optional<Tokens> after_nearest(std::string_view name, Fits fits);

  // These are defined in host_types.cpp.
  double size_of(Tokens operand);
  std::optional<double> size_of_named_type(Tokens type) const;
  /// The compiler reports only the types that the device code uses, and not their alignment. So its
  /// sizes serve only for the outermost type, and members are laid out from the text.
  std::optional<Layout> layout_of(Tokens type, int depth, bool is_outermost) const;
  std::optional<Layout> layout_of_members(Tokens body, int depth) const;
  std::optional<Declared> declaration_of(std::string_view name) const;

  const Unit& unit_;
  const File& file_;
  size_t place_;
  const TypeSizes* types_;
  std::map<std::string_view, Known> known_;
  std::optional<double> unknown_;
  std::optional<Scaling> scaling_;
  std::map<std::string_view, std::pair<double, double>> scaled_;
  std::set<double> divisors_;
  int assumptions_ = 0;
  int scalings_ = 0;
  bool lays_out_structures_ = true;
};

}  // namespace warpscope::source
