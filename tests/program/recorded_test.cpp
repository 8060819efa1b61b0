// Whole programs against what they printed on an H100.

#include <cuda_runtime_api.h>

#include <regex>
#include <set>

#include "support/programs.h"

namespace warpscope::test {
namespace {

std::string own_name(const ::testing::TestParamInfo<std::string>& info) { return info.param; }

class RecordedProgram : public Exec, public ::testing::WithParamInterface<std::string> {};

TEST_P(RecordedProgram, PrintsWhatAnH100Printed) {
  const std::set<std::string> of_cuda_13{"bad_calls", "device_answers", "device_calls",
                                         "memory_calls"};
  if (CUDART_VERSION < 13000 && of_cuda_13.contains(GetParam()))
    GTEST_SKIP() << "It was recorded with CUDA 13, whose calls and error codes differ.";
  const std::string file = GetParam() + ".cu";
  const std::string text = take("programs/" + file);
  const Json recorded = Json::parse(read_text(data_file("programs/h100.json"))).at(file);
  const Finished finished =
      run(fmt::format("exec {} --gpu h100 -lcublas -- {}", file, marked(text, "args")));
  EXPECT_EQ(finished.out, recorded["printed"].get<std::string>()) << finished.errors;
  EXPECT_EQ(finished.status, recorded["exit_status"]) << finished.errors;
}

TEST(RecordedPrograms, CallEveryFunctionOfTheRuntime) {
  std::string programs;
  for (const auto& entry : fs::directory_iterator(data_file("programs")))
    programs += entry.path().extension() == ".cu" ? read_text(entry.path()) : "";
  const std::regex definition(R"(\n(?:cudaError_t|cublasStatus_t|const char\*) (cu\w+)\()");
  int functions = 0;
  for (const auto& entry :
       fs::directory_iterator(fs::canonical(data_file("")) / "../../src/runtime/api")) {
    const std::string text = read_text(entry.path());
    for (std::sregex_iterator found(text.begin(), text.end(), definition);
         found != std::sregex_iterator(); ++found, ++functions)
      EXPECT_NE(programs.find(found->str(1) + "("), std::string::npos) << found->str(1);
  }
  EXPECT_GT(functions, 120);
}

INSTANTIATE_TEST_SUITE_P(All, RecordedProgram,
                         ::testing::Values("arithmetic_edges", "bad_calls", "bit_masks",
                                           "blas_arguments", "blas_edges", "blas_routines",
                                           "device_answers", "device_attributes", "device_calls",
                                           "memory_calls", "printf_conversions", "stream_calls",
                                           "constant_mask_offset_pointer", "device_features",
                                           "error_codes", "filtered_texture", "hundred_million",
                                           "order_of_printing", "relax_until_settled",
                                           "sparse_rows", "streams_and_events", "texture_modes",
                                           "thrust_sort"),
                         own_name);

class FaultyProgram : public Exec, public ::testing::WithParamInterface<std::string> {};

TEST_P(FaultyProgram, GetsItsKindAtAMarkedLineAndNoneOnceItIsFixed) {
  const std::string file = GetParam() + ".cu";
  const std::string text = take("program-bugs/" + file);
  const Json fixed = json_of("exec --check -D FIXED=1 " + file);
  EXPECT_EQ(fixed["printed"], marked(text, "prints") + "\n");
  EXPECT_EQ(fixed["findings"], Json::array());
  if (marked(text, "expect") == "none") return;

  const std::vector<std::string_view> lines = split(text, '\n');
  const Json faulty = json_of("exec --check " + file, 1);
  std::set<std::string> kinds_at_marks;
  for (const Json& finding : faulty["findings"]) {
    for (const int line : finding["lines"]) {
      if (lines.at(line - 1).find("// <-") != std::string_view::npos)
        kinds_at_marks.insert(finding["kind"]);
    }
  }
  EXPECT_TRUE(kinds_at_marks.contains(marked(text, "expect"))) << faulty.dump(1);
}

INSTANTIATE_TEST_SUITE_P(All, FaultyProgram,
                         ::testing::Values("device_pointer_on_host", "extern_shared_two_names",
                                           "global_bins_unset", "index_int_overflow",
                                           "malloc_count_not_bytes", "managed_read_too_early",
                                           "memcpy_wrong_direction", "memset_float_value",
                                           "memset_races_other_stream",
                                           "ok_broadcast_from_one_lane",
                                           "owner_freed_before_launch", "struct_shallow_copy"),
                         own_name);

TEST_F(Exec, ABarrierObjectOrdersOnlyWhatFollowsItsWait) {
  take("programs/barrier_object.cu");
  const Json right = json_of("exec barrier_object.cu --check");
  EXPECT_EQ(right["printed"],
            "38800\n29312\n42624\n55936\n29648\n42880\n56192\n");  // as on an H200
  EXPECT_EQ(right["findings"], Json::array());
  EXPECT_HAS(json_of("exec barrier_object.cu --check -D EARLY", 1)["findings"].dump(),
             R"("kind":"race")");
}

/// One build serves many mistakes: the program's argument chooses one.
TEST_F(Exec, OtherMistakesOfTheHostAreFoundAndTheirNeighboursAreNot) {
  const std::string text = take("program-bugs/many_mistakes.cu");
  int tried = 0;
  for (const MarkedCase& one : marked_cases(text)) {
    SCOPED_TRACE(one.name);
    const auto outcome_of = [&](std::string_view form) {
      return Json::parse(
          run(fmt::format("exec many_mistakes.cu --check --json -- {} {}", one.name, form)).out);
    };
    const Json faulty = outcome_of("faulty");
    ASSERT_FALSE(faulty["findings"].empty()) << faulty.dump(1);
    EXPECT_EQ(faulty["findings"][0]["kind"], one.kind) << faulty.dump(1);
    EXPECT_TRUE(one.is_named_by(faulty["findings"][0])) << faulty.dump(1);
    const Json fixed = outcome_of("fixed");
    EXPECT_EQ(fixed["findings"], Json::array());
    EXPECT_EQ(fixed["exit_status"], 0);
    ++tried;
  }
  EXPECT_GE(tried, 20);
}

}  // namespace
}  // namespace warpscope::test
