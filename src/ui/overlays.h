#pragma once

#include <functional>
#include <optional>

#include "app/controls/frontend.h"
#include "base/message.h"
#include "draw/theme.h"
#include "ui/image_textures.h"
#include "ui/text_area.h"

/// What can lie over the views, or beside them.
namespace warpscope::ui {

/// Asks for a file to open, or for a name to save under.
class FilePicker {
 public:
  struct Request {
    Message title;
    std::vector<std::string> extensions;  ///< when saving, the first is added to a name without one
    std::string suggested_name;           ///< empty to open a file
    std::function<void(const fs::path&)> on_chosen;
    bool adds_to_file = false;  ///< so one that exists is not replaced
  };

  void ask(Request request, const fs::path& first_folder);
  bool is_open() const { return request_.has_value(); }
  void close() { request_.reset(); }
  void draw(AppState& app);

 private:
  void enter(const fs::path& folder);
  void choose(AppState& app);

  std::optional<Request> request_;
  fs::path folder_;
  std::vector<std::string> entries_;  ///< a folder's ends in a slash
  std::string name_;
  Message error_;
  fs::path to_replace_;  ///< the user has been told that it exists
  bool takes_focus_ = false;
};

struct ExportForm {
  std::string view;  ///< "window", "lesson", or a view's name
  size_t format = 0;
  size_t size = 1;
  bool transparent = false;
  bool is_bare = false;
  std::string steps;
};

/// What has been typed stays when the form is closed.
struct SlideForm {
  bool is_open = false;
  std::string title;
  std::string text;
  std::string notes;
  bool has_scene = true;
  bool is_being_added = false;
  Message error;
};

/// Read when it opens.
struct StartPage {
  std::optional<std::string> language;
  std::vector<LessonEntry> lessons;
  std::vector<fs::path> recent;
};

/// The state of all that can lie over the views or beside them.
struct Overlays : FrontendState {
  std::optional<StartPage> start_page;
  SlideForm new_slide;
  Search search;
  std::optional<ExportForm> exporting;
  FilePicker picker;
};

/// The desktop window as a front end, during one frame.
struct WindowContext : Frontend {
  Overlays& overlays;
  int width;  ///< In pixels of the frame buffer, like the height.
  int height;

  void ask_for_file(FilePicker::Request request) {
    overlays.picker.ask(std::move(request), app.files().folder());
  }
  /// The maximised view, or else the one under the pointer, or else all.
  Layout pointed_layout() const {
    return {app.layout().page, app.layout().only.empty() ? view_under_pointer : app.layout().only};
  }
};

void run_file_command(WindowContext& window, FileCommand command);
void ask_to_export(WindowContext& window);
void ask_to_add_slide(WindowContext& window);
void save_lesson(WindowContext& window);
void save_kernel(WindowContext& window);

void draw_start_page(WindowContext& window, const Rect& area, const Theme& theme,
                     ImageTextures& images);
void draw_slide_list(WindowContext& window);
void draw_slide_form(WindowContext& window);
void draw_export_form(WindowContext& window);
/// Starts the window beside the views that an editor fills. ImGui::End ends it.
void begin_editor(const Rect& area);
void draw_lesson_editor(WindowContext& window, const Rect& area, const Theme& theme);
void draw_editor(WindowContext& window, const Rect& area, const Theme& theme);

}  // namespace warpscope::ui
