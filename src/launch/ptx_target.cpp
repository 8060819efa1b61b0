#include "launch/ptx_target.h"

#include "base/text.h"
#include "ptx/tokens.h"

namespace warpscope {

std::string retarget(std::string& ptx, int target) {
  std::string plain = fmt::format("sm_{}", target);
  ptx::Tokens tokens(ptx);
  while (!tokens.at_end() && !tokens.peek().starts_with("sm_")) tokens.take();
  const std::string_view stated = tokens.peek();
  if (stated.empty()) return plain;  // The assembler reports the missing directive.
  const int capability =
      parse_number<int>(stated.substr(3, stated.find_first_of("af") - 3)).value_or(0);
  if (capability == target) return std::string(stated);
  ptx.replace(stated.data() - ptx.data(), stated.size(),
              fmt::format("sm_{}", std::min(capability, target)));
  return plain;
}

}  // namespace warpscope
