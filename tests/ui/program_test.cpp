#include "base/text.h"
#include "support/pictures.h"
#include "support/window.h"

namespace warpscope::test {
namespace {

constexpr std::string_view program = R"(#include <cstdio>
__global__ void twice(float* values) { values[threadIdx.x] *= 2; }
__global__ void shift(float* values, int by) { values[threadIdx.x] = values[threadIdx.x + by]; }
int main() {
  fclose(fopen("ran", "w"));
  float host[4] = {1, 2, 3, 4}, *numbers;
  cudaMalloc(&numbers, sizeof host);
  cudaMemcpy(numbers, host, sizeof host, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(numbers);
  twice<<<1, 2>>>(numbers);
  shift<<<1, 4>>>(numbers, 1);
  printf("done\n");
}
)";

TEST_F(Window, RunsAProgramOnlyWhenAskedAndAClickOpensALaunchWithItsData) {
  const fs::path file = scratch.write("Übung.cu", program);
  open({.shown = {.scene = {.backend = Backend::emulator}}});
  open_file(app->state(), file);
  wait_for(
      [&] { return results().launch->code.file == file && results().check_result.is_current; });
  press(ImGuiKey_7);
  EXPECT_FALSE(fs::exists(scratch / "ran"));

  app->state().programs().run();
  const auto shows = [&](size_t launch) {
    const auto& link = app->state().scene().config.program;
    return link && link->launch == launch;
  };
  wait_for([&] { return shows(2); });  // that of the finding
  for (const char* const part : {"numbers", "cudaMemcpy", "done", "reads values[4]"})
    EXPECT_HAS(text_of(app->figure()), part);

  click(place_where([](const Hover& target) {
    return std::holds_alternative<ShowLaunch>(target.action) &&
           std::get<ShowLaunch>(target.action).index == 1;
  }));
  wait_for([&] { return shows(1); });
  press(ImGuiKey_1);
  wait_for([&] {
    return results().launch->block.x == 2 && results().outcome.is_current &&
           results().outcome.value->is_finished();
  });
  EXPECT_EQ(values_of(*results().outcome.value->output()), (std::vector<double>{4, 8, 6, 8}));

  // A changed kernel keeps the launch's data.
  app->state().editor().edit(
      [](Document& text) { text.type(replace_all(text.text(), "*= 2", "*= 3")); });
  wait_for([&] {
    return results().launch->source().find("*= 3") != std::string::npos &&
           results().outcome.is_current && results().outcome.value->is_finished();
  });
  EXPECT_EQ(values_of(*results().outcome.value->output()), (std::vector<double>{6, 12, 6, 8}));
}

TEST_F(Window, AMistakeInTheHostsCodeStandsAtItsLine) {
  const fs::path file = scratch.write("p.cu", replace_all(program, "printf(", "prinft("));
  open({.shown = {.scene = {.backend = Backend::emulator}}});
  open_file(app->state(), file);
  wait_for([&] { return results().launch->code.file == file; });
  app->state().programs().run();
  wait_for([&] { return !app->state().programs().is_running(); });
  EXPECT_EQ(app->state().editor().problem().diagnostics().at(0).line, 12);
}

}  // namespace
}  // namespace warpscope::test
