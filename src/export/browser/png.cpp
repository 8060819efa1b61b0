#include "export/png.h"

#include "platform/system.h"

namespace warpscope {

/// A page has no Cairo. Its front end paints figures, and saves them as PNG itself.
std::string to_png(const Figure& /*figure*/, const Fonts& /*fonts*/) { refuse_in_browser(); }

}  // namespace warpscope
