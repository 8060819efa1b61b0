// The `code` view shows only a kernel's source, for a class to read before the kernel is run.

#include "base/text.h"
#include "views/topics/parts.h"
#include "views/view.h"

namespace warpscope {

namespace {

void draw_bare_source(Panel& panel) {
  Canvas& canvas = panel.canvas;
  const Launch& launch = *panel.results.launch;
  // The file's opening comment is left out, because it explains the kernel and would answer the
  // question.
  std::string_view source = launch.source();
  while ((source.starts_with("//") || source.starts_with('\n')) &&
         source.find('\n') < source.size() - 1)
    source.remove_prefix(source.find('\n') + 1);
  // A program's source has its own launches, which may differ from the scene's, so no launch is
  // named.
  const bool is_program = panel.scene.program() != nullptr;
  if (is_program) panel.set_subject({});
  const Rect room = panel.frame(
      tr("The source of {}.", is_program ? launch.code.file.filename().string() : launch.name),
      {tr("As written; nothing here is measured")});
  draw_code_in_columns(canvas, room, source);
}

}  // namespace

View code_view() {
  return {"code", phrase("Code"),
          phrase("A kernel's source as it was written, with nothing that gives its result away."),
          needs_nothing, draw_bare_source};
}

}  // namespace warpscope
