// A kernel's source alone, for a class to read before it is run.

#include "base/text.h"
#include "figure/topics/parts.h"
#include "figure/topics/topics.h"

namespace warpscope::figure {

void draw_bare_source(Panel& panel) {
  Canvas& canvas = panel.canvas;
  const experiment::KernelSpec& kernel = panel.exhibit.plan->kernel();
  // A file's opening comment explains it, and would answer the question.
  std::string_view source = kernel.source;
  while ((source.starts_with("//") || source.starts_with('\n')) &&
         source.find('\n') < source.size() - 1)
    source.remove_prefix(source.find('\n') + 1);
  const Rect room = panel.frame(fmt::format("The source of {}.", kernel.name),
                                {"As written; nothing here is measured"});
  draw_code_in_columns(canvas, room, source);
}

}  // namespace warpscope::figure
