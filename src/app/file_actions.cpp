#include "app/file_actions.h"

#include "app/app_state.h"
#include "base/text.h"
#include "export/picture_files.h"
#include "export/png.h"
#include "scene/files/scene_file.h"

namespace warpscope {

using Sequel = BackgroundTasks::Sequel;

void FileActions::open(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension != ".npy" && extension != ".csv") note_recent(file);
  if (extension == ".lesson") return app_.presenter().start(file.string());
  if (is_scene_file(file)) {
    return app_.tasks().start([this, file](const std::stop_token&) -> Sequel {
      return [this, shown = open_scene(app_.resources(), check_view_name, file)] {
        app_.presenter().end();
        app_.show(shown);
        if (!shown.notes.empty()) app_.tell({join(shown.notes, "\n"), true});
      };
    });
  }
  if (extension == ".json") {
    return app_.tasks().start([this, file](const std::stop_token&) -> Sequel {
      return [this, recording = open_recording(file)] {
        app_.edit([&](Scene& scene) {
          std::erase_if(scene.recordings, [&](const auto& old) { return *old == *recording; });
          scene.recordings.insert(scene.recordings.begin(), recording);
          if (!app_.results().is_measured)
            scene.config.gpu = app_.resources().profile_of(*recording);
        });
        app_.set_layout({Page::explore, {}});
      };
    });
  }
  const bool has_opened = app_.attempt([&] {
    if (extension == ".npy" || extension == ".csv")
      fail("{} is data for an argument. Name it in the editor (Ctrl+E).", file.filename().string());
    if (extension != ".cu" && extension != ".cuh" && extension != ".cpp" && extension != ".h")
      fail(
          "{} is not a file that warpscope opens. Give a .cu, .scene, .lesson or recording (.json) "
          "file.",
          file.filename().string());
    app_.editor().open(file);
  });
  if (!has_opened) return;
  app_.presenter().end();
  app_.playback().set_playing(false);
  app_.set_layout({Page::check, {}});
}

void FileActions::save_scene(const fs::path& file) {
  note_recent(file);
  write_scene(file, app_.arrangement());
}

void FileActions::write_scene(const fs::path& file, const Arrangement& shown) {
  app_.tasks().start([this, file, shown](const std::stop_token&) -> Sequel {
    const std::vector<std::string> outside = files_left_outside(shown);
    Notice said{tr("Saved {}", file.string())};
    if (!outside.empty()) {
      said = {
          tr("{} is saved, but only names these files: {}.", file.string(), join(outside, ", ")),
          false, tr("Embed them"),
          [this, file, shown] { write_scene(file, with_all_files_embedded(shown)); }};
    }
    try {
      warpscope::save_scene(app_.resources(), shown, file);
    } catch (const Error& problem) {
      said.text = message_of(problem);
      said.is_problem = true;
    }
    return [this, said] { app_.tell(said); };
  });
}

std::optional<Figure> FileActions::inked_picture_of(const Layout& layout,
                                                    const PictureFormat& format) const {
  const SlidePage* const page = app_.annotations().page();
  if (page == nullptr) return std::nullopt;
  if (layout.only.empty()) return page->cut_out(page->area, format.width, format.height);
  std::optional<Rect> part;
  for (const ViewPlace& view : page->figure.views) {
    if (view.name != layout.only) continue;
    const Rect& own = format.is_bare && view.picture ? *view.picture : view.rect;
    // A pinned launch has the same view further left.
    part = part ? Rect{part->x, own.y, own.right() - part->x, own.h} : own;
  }
  if (!part) return std::nullopt;
  return page->cut_out(*part, format.width, format.height);
}

std::optional<Figure> FileActions::picture_of(const Layout& layout, int width, int height) {
  // Another key in the same frame may have changed what there is to see.
  if ((needs_of(layout) & ~app_.needs()) != 0) return std::nullopt;
  if (auto inked = inked_picture_of(layout, app_.appearance().picture_format(width, height)))
    return inked;
  app_.advance(0);
  return make_picture(fonts_, app_.appearance().picture_format(width, height), layout,
                      app_.results(), app_.pinned());
}

void FileActions::save_screen(int width, int height) {
  const Presentation* const shown = app_.presenter().current();
  if (shown == nullptr) return save_picture(app_.layout(), width, height);
  const PictureFormat format = app_.appearance().picture_format(width, height);
  auto picture = inked_picture_of({}, format);
  if (!picture) {
    picture = format.empty_figure();
    Canvas canvas(*picture, fonts_, format.style(app_.layout()));
    const Rect area{0, 0, picture->width, picture->height};
    canvas.fill(area, canvas.theme().page);
    draw_slide(canvas, area, *shown->lesson, shown->slide(), app_.layout(), app_.results(),
               app_.pinned(), {});
  }
  write_picture(folder_ / fmt::format("{}-{}.png", shown->lesson->name, shown->slide().step + 1),
                std::move(*picture));
}

void FileActions::save_picture(const Layout& layout, int width, int height) {
  auto picture = picture_of(layout, width, height);
  if (!picture) return;
  const std::string block = replace_all(extent_text(app_.scene().config.block), "×", "x");
  const fs::path file =
      folder_ / fmt::format("{}-{}-{}.png", layout.only.empty() ? "window" : layout.only,
                            fs::path(app_.scene().config.kernel->name).stem().string(), block);
  write_picture(file, std::move(*picture));
}

void FileActions::write_picture(const fs::path& file, Figure picture) {
  app_.tasks().start([this, file, picture = std::move(picture)](const std::stop_token&) -> Sequel {
    return [this, saved = write_new_file(file, to_png(picture, fonts_))] {
      app_.tell({tr("Saved {}", saved.string())});
    };
  });
}

void FileActions::copy_picture(const Layout& layout) {
  auto picture = picture_of(layout, 1920, 1080);
  if (!picture) return;
  app_.tasks().start([this, picture = std::move(*picture)](const std::stop_token&) -> Sequel {
    offer_png_(to_png(picture, fonts_));
    return [this] { app_.tell({tr("Copied the picture. Paste it into a slide.")}); };
  });
}

void FileActions::export_file(const std::optional<Layout>& layout, const ExportOrder& order) {
  Arrangement shown = app_.arrangement();
  shown.layout = layout.value_or(app_.layout());
  ExportOrder own = order;
  own.moves = app_.appearance().preferences().motion;
  if ((needs_of(app_.layout()) & needs_speed) != 0) own.speeds = app_.results().speeds;
  const Presentation* const presented = app_.presenter().current();
  const auto lesson = layout || presented == nullptr ? nullptr : presented->lesson;
  if (lesson) own.drawn_on = app_.annotations().drawn_slides();
  const auto inked =
      lesson || order.steps ? std::nullopt : inked_picture_of(shown.layout, order.format);
  app_.tell({tr("Exporting…")});
  app_.tasks().start([this, shown, own, lesson, inked](const std::stop_token& stop) -> Sequel {
    Exported done;
    if (inked) {
      PictureFiles writer(fonts_, {.file = own.file}, stop);
      writer.add(*inked);
      done.files = writer.finish();
    } else {
      done = lesson ? export_lesson(app_.resources(), fonts_, *lesson, own, stop)
                    : export_pictures(app_.resources(), fonts_, shown, own, stop);
    }
    const std::string first = done.files.front();
    Message said = done.files.size() == 1
                       ? tr("Saved {}", first)
                       : tr("Saved {} pictures, from {}", done.files.size(), first);
    if (const auto& carried = done.inventory.carried; !carried.empty())
      said +=
          "\n" + tr("Anyone who gets the page can read what it carries: {}.", join(carried, "; "));
    if (const auto& left_out = done.inventory.left_out; !left_out.empty())
      said += "\n" + tr("The page has no room for: {}.", join(left_out, "; "));
    return [this, said] { app_.tell({said}); };
  });
}

}  // namespace warpscope
