// NVRTC's results are kept on disk, and a kept result is used only when it is still right.

#include "base/parallel.h"
#include "base/text.h"
#include "cuda/nvrtc.h"
#include "cuda/nvrtc_inputs.h"
#include "platform/cache.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

class CompileCache : public ::testing::Test {
 protected:
  CompileCache() { setenv("XDG_CACHE_HOME", (scratch / "cache").c_str(), 1); }
  ~CompileCache() override {
    usual_cache_ ? setenv("XDG_CACHE_HOME", usual_cache_->c_str(), 1) : unsetenv("XDG_CACHE_HOME");
  }

  /// A kernel that stores VALUE, after the lines of `head`.
  CompileRequest request_with(const std::string& head) const {
    return {.source = head + "\n__global__ void k(int* p) { *p = VALUE; }",
            .file_name = "k.cu",
            .include_folders = {scratch / "first", scratch / "second"}};
  }
  static std::string ptx_of(const CompileRequest& request) { return cuda::compile(request).ptx; }
  static std::vector<fs::path> entries() { return files_in(Cache().folder(), ""); }

  Scratch scratch;

 private:
  std::optional<std::string> usual_cache_ = environment_variable("XDG_CACHE_HOME");
};

TEST_F(CompileCache, AKeptResultIsCompleteAndIsNotWrittenAgain) {
  const CompileRequest request{
      .source = "template <int N> __global__ void k(int* p) {\n int unset; *p = N + unset; }",
      .file_name = "k.cu",
      .instantiate = "k<3>",
      .output = Output::machine_code};
  const Compiled first = cuda::compile(request);
  ASSERT_EQ(entries().size(), 1U);
  fs::create_hard_link(entries().front(), scratch / "link");
  const Compiled second = cuda::compile(request);
  EXPECT_EQ(fs::hard_link_count(scratch / "link"), 2U);
  EXPECT_FALSE(second.cubin.empty() || second.registers.empty() || second.unset_variables.empty());
  const auto parts = [](const Compiled& one) {
    return std::tie(one.ptx, one.cubin, one.instantiated, one.registers, one.unset_variables);
  };
  EXPECT_TRUE(parts(first) == parts(second));
}

TEST_F(CompileCache, EachPartOfARequestCounts) {
  CompileRequest request = request_with("#include \"a.h\"");
  request.headers["a.h"] = "#define VALUE 1111 * FACTOR";
  request.defines = {"FACTOR=1"};
  EXPECT_HAS(ptx_of(request), "1111;");
  request.defines = {"FACTOR=2"};
  EXPECT_HAS(ptx_of(request), "2222;");
  request.headers["a.h"] = "#define VALUE 1111 * FACTOR + more";
  request.prelude = "constexpr int more = 1;\n";
  EXPECT_HAS(ptx_of(request), "2223;");
  request.prelude = "constexpr int more = 2;\n";
  EXPECT_HAS(ptx_of(request), "2224;");
  request.capability = 80;
  EXPECT_HAS(ptx_of(request), "sm_80");
  request.file_name = "other.cu";
  EXPECT_HAS(ptx_of(request), "other.cu");
  request.output = Output::debug_ptx;
  EXPECT_HAS(ptx_of(request), ".debug_info");
}

TEST_F(CompileCache, AHeaderThatChangesAppearsOrHidesAnotherIsNoticed) {
  const CompileRequest request = request_with("#include <outer.h>");
  scratch.write("second/outer.h", R"(#if __has_include(<optional.h>)
#define VALUE 4444
#else
#include "sub/inner.h"
#endif)");
  scratch.write("second/sub/inner.h",
                "#pragma once\n#include \"../sub/inner.h\"\n#define VALUE 1111");
  EXPECT_HAS(ptx_of(request), "1111;");
  scratch.write("second/sub/inner.h", "#define VALUE 2222");
  EXPECT_HAS(ptx_of(request), "2222;");
  scratch.write("first/optional.h", "");
  EXPECT_HAS(ptx_of(request), "4444;");
  scratch.write("first/outer.h", "#define VALUE 3333");
  EXPECT_HAS(ptx_of(request), "3333;");
  EXPECT_EQ(entries().size(), 4U);
}

TEST_F(CompileCache, FailuresAndCodeWithUnknownInputsAreNotKept) {
  scratch.write("first/a.h", "#define VALUE 1111");
  EXPECT_HAS(ptx_of(request_with("#define NAME <a.h>\n#include NAME")), "1111;");
  EXPECT_HAS(ptx_of(request_with("#define VALUE __TIME__[7]")), ".entry");
  EXPECT_THROW(ptx_of(request_with("")), CompileError);
  EXPECT_TRUE(entries().empty());
}

TEST_F(CompileCache, KernelsWithCudasHeadersCanBeKept) {
  const fs::path headers = find_data_folder() / "cuda-include";
  for (const char* const name : {"cuda_fp16.h", "mma.h", "cooperative_groups.h", "cuda/barrier"}) {
    const auto found = cuda::headers_on_disk({.source = fmt::format("#include <{}>", name),
                                              .include_folders = {headers, headers / "cccl"}});
    ASSERT_TRUE(found) << name;
    EXPECT_HAS(join(*found, " "), name);
  }
}

TEST_F(CompileCache, DamageConcurrentWritersAndAnUnwritableFolderAreHarmless) {
  const CompileRequest request = request_with("#define VALUE 1111");
  std::vector<std::string> results(4);
  parallel_for(results.size(), 4, [&](uint64_t index, int) { results[index] = ptx_of(request); });
  EXPECT_EQ(std::ranges::count(results, ptx_of(request)), 4);
  ASSERT_EQ(entries().size(), 1U);
  const fs::path entry = entries().front();
  const std::string intact = read_file(entry, 1 << 20);
  for (const std::string& damaged :
       {std::string(), intact.substr(0, intact.size() / 2), replace_all(intact, "1111", "7777")}) {
    replace_file(entry, {damaged});
    EXPECT_EQ(ptx_of(request), results[0]);
    EXPECT_EQ(read_file(entry, 1 << 20), intact);
  }
  fs::remove_all(scratch / "cache");
  scratch.write("cache", "This file is where the folder should be.");
  EXPECT_EQ(ptx_of(request), results[0]);
}

}  // namespace
}  // namespace warpscope::test
