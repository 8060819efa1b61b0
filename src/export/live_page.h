#pragma once

#include "export/export.h"

/// These functions export live pages, in which the emulator, the model and the views run as
/// WebAssembly. They use only the request's file, theme, language, listener and choice of launches.
namespace warpscope {

bool is_page_file(const fs::path& file);

ExportResult export_page(Resources& resources, const Fonts& fonts, const Arrangement& shown,
                         const ExportRequest& request, const std::stop_token& stop);
/// Exports a lesson. The vector holds the same lesson in each language.
ExportResult export_page(Resources& resources, const Fonts& fonts,
                         const std::vector<Lesson>& lesson, const ExportRequest& request,
                         const std::stop_token& stop);
/// Exports a site with all built-in kernels and lessons. The site opens on `shown`, for whose
/// kernel it includes every block size up to 32×32, or else the launches that the request varies.
/// The request's file is a folder, in which only the site's own files are replaced.
ExportResult export_site(Resources& resources, const Fonts& fonts, const Arrangement& shown,
                         const ExportRequest& request, const std::stop_token& stop);

}  // namespace warpscope
