#pragma once

#include <functional>
#include <string>
#include <vector>

#include "draw/theme.h"
#include "sim/program.h"

namespace warpscope {

enum class Token : uint8_t { plain, keyword, number, comment };

/// Returns the kind of token to which each byte of `source` belongs.
std::vector<Token> tokens_of(std::string_view source);
Colour colour_of(Token token, const Theme& theme);

/// One row of code on the screen. A long source line wraps into several rows.
struct ListingRow {
  struct Piece {
    Token token;
    std::string text;
  };

  int line = 0;          ///< The number of the source line.
  int64_t pc = -1;       ///< The instruction's index, for a row of PTX.
  bool is_first = true;  ///< Whether this is the first row of its line or instruction.
  std::vector<Piece> pieces;
};

/// Highlights the source, and wraps it into rows of at most `columns(line)` characters.
std::vector<ListingRow> source_listing(std::string_view source,
                                       const std::function<size_t(int)>& columns);
/// Highlights and wraps the PTX instructions that lie within `reach` of `pc`.
std::vector<ListingRow> ptx_listing(const sim::Program& program, uint32_t pc, uint32_t reach,
                                    size_t columns);

}  // namespace warpscope
