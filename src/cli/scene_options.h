#pragma once

#include "cli/options.h"
#include "lesson/lesson.h"

namespace warpscope::cli {

/// The first and the last phase that --step names.
std::optional<std::pair<size_t, size_t>> steps_of(const Options& options);
PictureFormat format_of(const Resources& resources, const Options& options);

/// The arrangement that KERNEL and the options ask for. If KERNEL is a scene file, the options
/// override its settings.
Arrangement arrangement_of(Resources& resources, const Options& options);
/// Opens a lesson in the language and on the back end that the options give.
Lesson lesson_of(Resources& resources, const Options& options, const std::string& name);
/// Gives the lesson's scenes the back end and the recordings of the options, as lesson_of does.
void adapt_lesson(Resources& resources, const Options& options, Lesson& lesson);

}  // namespace warpscope::cli
