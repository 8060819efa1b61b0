#include "base/text.h"
#include "kernels/arguments.h"
#include "kernels/edits.h"
#include "session/session.h"
#include "support/lab.h"
#include "support/readable.h"
#include "views/all_views.h"

namespace warpscope::test {
namespace {

/// Catches words that were never marked for translation. Names, units and borrowed terms stay as
/// they are, so English shows by its small words.
void expect_no_english(const std::string& text) {
  const std::string padded = " " + lower_case(text) + " ";
  for (const char* const word : {" the ", " of ", " and ", " is ", " are ", " to ", " with ",
                                 " for ", " on ", " not ", " by ", " no ", " at ", " per "})
    EXPECT_EQ(padded.find(word), std::string::npos) << text;
}

void expect_no_english(const Figure& figure, const Language& language) {
  for (const Primitive& shape : figure.shapes) {
    const auto* const words = std::get_if<Text>(&shape);
    if (words != nullptr && words->font != Font::mono) expect_no_english(words->text);
  }
  for (const HitRegion& hit : figure.hits)
    expect_no_english(hit.hover(hit.rect.centre()).tooltip.in(&language));
}

TEST_F(Lab, EveryViewSpeaksGermanAndStillFits) {
  const Fonts fonts(resources.data_folder() / "fonts");
  const auto translator = open_translator(resources.data_folder(), "de");
  std::vector<Layout> layouts{{Page::overview}, {Page::step}, {Page::chip}, {Page::check}};
  for (const auto& views : {all_views(), topic_views()}) {
    for (const View& view : views) layouts.push_back({.only = std::string(view.name)});
  }
  LaunchConfig racing = built_in("matmul-tiled", "70x33x40", "12x8");
  set_text(racing, with_barrier_toggled(racing.text(), 36));
  Session session(resources, {});
  for (const auto& launch : {built_in("matmul-tiled"), racing, built_in("reduce-divergent"),
                             built_in("transpose-tiled"), built_in("matmul-half-mma")}) {
    const bool explores = launch.name() == "matmul-tiled" && launch.is_trusted();
    Scene scene{.config = launch,
                .timed_size = launch.default_timed_size(),
                .backend = Backend::emulator,
                .line = worst_line};
    for (const Layout& layout : layouts) {
      if (!explores && (needs_of(layout) & (needs_sweep | needs_roofline)) != 0) continue;
      for (int mode = 0; mode < 3; ++mode) {
        const int height = mode == 0 ? 1080 : 720;
        scene.as_written = (needs_of(layout) & needs_inspection) != 0;
        scene.phase = mode;
        scene.chip_level = static_cast<ChipLevel>(mode);
        session.show(scene, needs_of(layout));
        SCOPED_TRACE(fmt::format("{}, page {} {}, mode {}", launch.name(),
                                 static_cast<int>(layout.page), layout.only, mode));
        const Figure picture =
            make_picture(fonts, {height * 16 / 9, height, false, mode == 2, false, translator},
                         layout, session.finish(), nullptr);
        expect_readable(picture, fonts, 13.0 * height / 1080);
        expect_no_english(picture, *translator);
      }
    }
  }
}

TEST_F(Lab, EveryFindingAndNoteSpeaksGerman) {
  const auto translator = open_translator(resources.data_folder(), "de");
  for (const char* const folder : {"bugs", "guesses"}) {
    for (const fs::path& file : files_in(data_file(folder), ".cu")) {
      // With guessed launches, most get findings that they were not written for.
      auto launch = file_config(resources.compiler(), {read_kernel_text(file)},
                                {.gpu = resources.profile("h100")});
      launch.instruction_budget = 20'000;
      for (const Message& note : notes_on(launch)) expect_no_english(note.in(translator.get()));
      for (const auto& report :
           check(resources.compiler(), make_launch(launch), {.most_instructions = 50'000}, {})
               .reports)
        expect_no_english(report.finding.message.in(translator.get()));
    }
  }
}

}  // namespace
}  // namespace warpscope::test
