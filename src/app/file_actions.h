#pragma once

#include "app/annotations.h"
#include "app/appearance.h"
#include "app/recent_files.h"
#include "export/export.h"

namespace warpscope {

/// Saves, copies and exports what is on screen. Files are written in the background.
class FileActions {
 public:
  FileActions(Resources& resources, const Fonts& fonts, const Settings& settings,
              BackgroundTasks& tasks, NoticeBoard& notices, const Appearance& appearance,
              Workspace& workspace, const std::optional<Presentation>& presentation,
              const Annotations& annotations)
      : resources_(resources),
        fonts_(fonts),
        tasks_(tasks),
        notices_(notices),
        appearance_(appearance),
        workspace_(workspace),
        presentation_(presentation),
        annotations_(annotations),
        folder_(fs::absolute(settings.picture_folder).lexically_normal()),
        state_folder_(settings.state_folder),
        offer_png_(settings.offer_png) {}

  /// The folder in which pictures are saved, and in which the file picker starts.
  const fs::path& folder() const { return folder_; }

  void save_scene(const fs::path& file);
  std::vector<fs::path> recent() const { return recent_files(state_folder_); }
  void note_recent(const fs::path& file) const { note_recent_file(state_folder_, file); }
  /// Saves the slide or all views as a new PNG file.
  void save_screen(int width, int height);
  /// Saves the views of `layout` as a new PNG file.
  void save_picture(const Layout& layout, int width, int height);
  void copy_picture(const Layout& layout);
  /// Exports the views of `layout`, or without a layout the lesson that is being presented.
  void export_file(const std::optional<Layout>& layout, const ExportRequest& order);

 private:
  void write_scene(const fs::path& file, const Arrangement& shown);
  void write_picture(const fs::path& file, Figure picture);
  /// Returns nothing unless `layout` is on screen and has ink on it.
  std::optional<Figure> inked_picture_of(const Layout& layout, const PictureFormat& format) const;
  std::optional<Figure> picture_of(const Layout& layout, int width, int height);

  Resources& resources_;
  const Fonts& fonts_;
  BackgroundTasks& tasks_;
  NoticeBoard& notices_;
  const Appearance& appearance_;
  Workspace& workspace_;
  const std::optional<Presentation>& presentation_;
  const Annotations& annotations_;
  fs::path folder_;
  fs::path state_folder_;
  std::function<void(std::string)> offer_png_;
};

}  // namespace warpscope
