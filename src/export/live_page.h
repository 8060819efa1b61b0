#pragma once

#include "export/export.h"

/// Pages in which the emulator, the model and the views run as WebAssembly. Of the order, they use
/// the file, the theme, the language, the listener and the choice of launches.
namespace warpscope {

bool is_page_file(const fs::path& file);

Exported export_page(Resources& resources, const Fonts& fonts, const Arrangement& shown,
                     const ExportOrder& order, const std::stop_token& stop);
/// With the lesson in each language.
Exported export_page(Resources& resources, const Fonts& fonts, const std::vector<Lesson>& lesson,
                     const ExportOrder& order, const std::stop_token& stop);
/// All built-in kernels and lessons. It opens on `shown`, whose kernel has every block up to 32×32,
/// or else the launches that the order varies.
/// The order's file is a folder, in which only the site's own files are replaced.
Exported export_site(Resources& resources, const Fonts& fonts, const Arrangement& shown,
                     const ExportOrder& order, const std::stop_token& stop);

}  // namespace warpscope
