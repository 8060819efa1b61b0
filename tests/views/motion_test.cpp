#include "app/motion.h"

#include "draw/blend.h"
#include "support/views.h"

namespace warpscope::test {
namespace {

/// One red box, or none.
Figure figure_with(std::optional<Rect> place, double time, std::optional<Rect> origin = {}) {
  Figure figure{.width = 100, .height = 100, .time = time};
  if (!place) return figure;
  figure.shapes.emplace_back(Box{.rect = *place, .fill = rgb(0xff0000)});
  figure.keyed.push_back({1, *place, origin, 0, 1});
  return figure;
}

Box box_in(const Figure& figure) { return std::get<Box>(figure.shapes.at(0)); }

TEST(Blend, AShapeGlidesToItsNewPlace) {
  const Figure from = figure_with(Rect{0, 0, 8, 8}, 0);
  const Figure to = figure_with(Rect{40, 80, 16, 8}, 1);
  EXPECT_EQ(box_in(blend(from, to, 0)).rect, box_in(from).rect);
  EXPECT_EQ(box_in(blend(from, to, 0.25)).rect, (Rect{10, 20, 10, 8}));
  EXPECT_EQ(box_in(blend(from, to, 1)).rect, box_in(to).rect);
}

TEST(Blend, ANewShapeComesFromItsOriginAndGoesBackThere) {
  const Figure earlier = figure_with(std::nullopt, 0);
  const Figure later = figure_with(Rect{80, 0, 8, 8}, 1, Rect{0, 0, 8, 8});
  EXPECT_EQ(box_in(blend(earlier, later, 0.25)).rect.x, 20);
  EXPECT_EQ(box_in(blend(later, earlier, 0.75)).rect.x, 20);
  EXPECT_TRUE(blend(later, earlier, 1).shapes.empty());
}

TEST(Blend, OneWithNoOriginFades) {
  const Figure with = figure_with(Rect{0, 0, 8, 8}, 1);
  EXPECT_EQ(box_in(blend(figure_with(std::nullopt, 0), with, 0.2)).fill.a, 51);
  EXPECT_EQ(box_in(blend(with, figure_with(std::nullopt, 2), 0.2)).fill.a, 204);
}

TEST(Motion, AChangeOnTheWayStartsFromWhereThingsAreAndAllComesToRest) {
  Motion motion;
  Results results;
  const auto x_after = [&](double x, double seconds, double duration = 1) {
    results.scene.launch_time = x;
    return box_in(motion.follow(figure_with(Rect{x, 0, 8, 8}, x), results, seconds, duration))
        .rect.x;
  };
  EXPECT_EQ(x_after(0, 0), 0);
  EXPECT_GT(x_after(80, 3600), 0) << "it answers in the first frame";
  const double midway = x_after(80, 0.3);
  EXPECT_NEAR(midway, 40, 10);
  EXPECT_NEAR(x_after(0, 0.01), midway, 2);
  EXPECT_TRUE(motion.is_running());
  EXPECT_EQ(x_after(0, 1), 0);
  EXPECT_FALSE(motion.is_running());
  EXPECT_EQ(x_after(80, 0.01, 0), 80) << "motion is turned off";
}

TEST_F(Views, ALoadedCellStartsAtItsElementInGlobalMemory) {
  Scene scene = scene_of(blackboard_config(built_in("matmul-tiled")));
  scene.phase = 3;
  const Figure before = picture(scene, {.only = "tiles"});
  scene.phase = 4;
  const Figure after = picture(scene, {.only = "tiles"});
  const auto cells_in = [&](const Figure& figure, const std::string& name) {
    const auto& areas = after.views.at(0).zoom_areas;
    const Rect area =
        areas.at(std::ranges::find(areas, name, &ZoomArea::name) - areas.begin()).rect;
    return std::ranges::count_if(figure.keyed, [&](const KeyedShapes& thing) {
      return thing.origin && area.contains(thing.place.centre());
    });
  };
  EXPECT_EQ(cells_in(blend(before, after, 0), "tiles array 0"), 4 * 4);
  EXPECT_EQ(cells_in(blend(before, after, 1), "tiles array 0"), 0);
}

}  // namespace
}  // namespace warpscope::test
