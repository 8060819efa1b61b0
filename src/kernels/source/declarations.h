#pragma once

#include <string>
#include <vector>

#include "syntax/tokens.h"

namespace warpscope::source {

/// One declaration directly in a namespace or a class.
struct Declaration {
  enum class Kind : uint8_t { function, variable, type, using_namespace, other };

  Kind kind = Kind::other;
  Tokens tokens;
  std::vector<std::string_view> names;  ///< The names that the declaration introduces.
  std::string scope;                    ///< The enclosing namespaces, as in "outer::inner::".
  size_t parameters_at = 0;             ///< The index of a function's "(".
  size_t body_at = 0;  ///< The index of a function's or type's "{", or 0 if it has no body.
};

/// Splits `tokens`, which must have no directives, into declarations. A namespace or `extern "C"`
/// block yields the declarations inside it. A surplus "}" becomes a declaration of Kind::other.
std::vector<Declaration> split_declarations(Tokens tokens);

}  // namespace warpscope::source
