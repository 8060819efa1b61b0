// Values that nothing has set: a finding once they are used, and none before.

#include <random>

#include "analysis/check/check.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

class UndefinedValues : public Lab {
 protected:
  std::vector<Finding> findings_in(const std::string& body) {
    const auto launch = from_source(
        "#include <cstdio>\n"
        "struct Padded { char tag; double value; };\n"
        "struct Pair { int used, spare; };\n"
        "__device__ __noinline__ int first_of(int a, int) { return a; }\n"
        "__device__ __noinline__ void fill(int* p) { *p = 1; }\n"
        "__device__ __noinline__ int sometimes(int a) { if (a > 99) return 1; }\n"
        "__global__ void k(const int* in, int* out) { int t = threadIdx.x;\n" +
            body + "\n}",
        {1}, {32}, {"i32[256]:iota", "i32[256]"});
    std::vector<Finding> findings;
    for (const auto& report : check(resources.compiler(), make_launch(launch), {}, {}).reports)
      findings.push_back(report.finding);
    return findings;
  }

  void expect_one(const std::string& kind, const std::string& body) {
    const std::vector<Finding> findings = findings_in(body);
    ASSERT_EQ(findings.size(), 1U) << body << (findings.empty() ? "" : findings.back().message);
    EXPECT_EQ(name_of(findings[0].kind).english(), kind) << body;
    EXPECT_FALSE(findings[0].lines.empty()) << body;
  }
  void expect_none(const std::string& body) {
    for (const Finding& finding : findings_in(body))
      ADD_FAILURE() << body << '\n' << finding.message;
  }
};

TEST_F(UndefinedValues, EachUseOfAnUnsetVariableIsFound) {
  for (const char* const body :
       {"int x; out[t] = x;",
        "float sum; for (int i = 0; i < in[4]; ++i) sum += in[i]; out[t] = sum;",
        "int x; if (in[t] > 3) x = 1; out[t] = x;",
        "int x; if (in[t] > 99) x = in[0]; if (x) out[t] = 1;",
        "int i; if (in[t] > 99) i = in[0]; out[t] = in[i];",
        "double d; out[t] = d * in[t];",
        "int best; for (int i = 0; i < 4; ++i) if (in[i] > best) best = in[i]; out[t] = best;",
        "int a[4]; for (int i = 0; i < 3; ++i) a[i] = i; out[t] = a[t % 4];",
        "int bins[8]; ++bins[in[t] % 8]; out[t] = bins[in[t] % 8];",
        "Pair p; p.used = t; out[t] = p.used + p.spare;",
        "int x; out[t] = first_of(x, 1);",
        "int x; atomicAdd(out, x);",
        "int x; printf(\"%d\", x);",
        "out[t] = sometimes(t);",
        "__shared__ int s[32]; int x; s[t] = x; __syncthreads(); out[t] = s[31 - t];",
        "int x; if (t > 0) x = in[t]; out[t] = __shfl_sync(~0u, x, 0);",
        "float4 v; v.x = v.y = v.z = t; out[t] = v.x + v.w;",
        "Pair p; p.used = t; out[t] = p.spare;",
        "int* p; out[t] = *p;",
        "int* p; if (in[t] > 99) p = out; *p = 1;"})
    expect_one("uninitialized-read", body);
}

TEST_F(UndefinedValues, WhatIsOnlyCopiedOrNeverUsedIsFine) {
  for (const char* const body :
       {"int x; fill(&x); out[t] = x;", "int x; if (in[t] > 3) x = 1; if (in[t] > 3) out[t] = x;",
        "int a[4]; a[t % 4] = t; out[t] = a[t % 4];",
        "int x; if (in[t] > 99) x = in[0]; out[t] = first_of(t, x);",
        "Padded p; p.tag = 1; p.value = t; ((Padded*)out)[t] = p;",
        "Pair p; p.used = t; Pair q = p; out[t] = q.used;",
        "Pair p; p.used = t; ((Pair*)out)[t] = p;",
        "struct Big { int a[200]; } b; b.a[t] = t; if (t == 0) *(Big*)out = b;",
        ("__shared__ Pair s[32]; s[t].used = t; __syncthreads(); Pair q = s[31 - t]; "
         "out[t] = q.used;"),
        "struct { unsigned a : 3, b : 5; } bits; bits.a = t; out[t] = bits.a;",
        "int x; if (t == 0) x = in[5]; out[t] = __shfl_sync(~0u, x, 0);",
        "int x; if (in[t] < 16) x = in[t]; out[t] = in[t] < 16 ? x : 0;",
        ("float s, c; sincosf(in[t], &s, &c); int e; out[t] = s + c + frexpf(in[t], &e) + e + "
         "sin(1e9 * in[t]);")})
    expect_none(body);
}

TEST_F(UndefinedValues, AShuffleFromAnAbsentLaneCountsOnlyOnceItsResultIsUsed) {
  expect_one("inactive-lane", "if (t < 16) out[t] = __shfl_down_sync(0xffff, t, 8);");
  expect_one("inactive-lane", "if (t == 0) return; out[t] = __shfl_sync(~0u, t, 0);");
  expect_one("inactive-lane", "if (t < 8) out[t] = __shfl_xor_sync(0xff, 1.0 * t, 8);");
  expect_none("if (t < 16) { int v = __shfl_down_sync(0xffff, t, 8); if (t < 8) out[t] = v; }");
  expect_none("if (t < 16) out[t] = __shfl_down_sync(0xffff, t, 8, 16);");
}

/// Straight code over a local array, against a plain list of which elements are defined.
TEST_F(UndefinedValues, RandomProgramsGetAFindingExactlyIfTheyStoreAnUndefinedValue) {
  std::mt19937_64 random(17);
  int with_finding = 0;
  for (int round = 0; round < 40; ++round) {
    std::array<bool, 5> is_defined{};
    std::string body = "int v[5];\n";
    for (int step = 0; step < 9; ++step) {
      const size_t to = random() % 5;
      const size_t a = random() % 5;
      const size_t b = random() % 5;
      const auto choices = std::to_array<std::pair<std::string, bool>>(
          {{"in[t]", true},
           {"t + 1", true},
           {fmt::format("v[{}]", a), is_defined[a]},
           {fmt::format("first_of(v[{}], v[{}])", a, b), is_defined[a]},
           {fmt::format("v[{}] * 0.5f + v[{}]", a, b), is_defined[a] && is_defined[b]}});
      const auto& [expression, defines] = choices[random() % choices.size()];
      body += fmt::format("v[{}] = {};\n", to, expression);
      is_defined[to] = defines;
    }
    const size_t stored = random() % 5;
    body += fmt::format("out[t] = v[{}];", stored);
    EXPECT_EQ(findings_in(body).empty(), is_defined[stored]) << body;
    with_finding += is_defined[stored] ? 0 : 1;
  }
  EXPECT_GT(with_finding, 8);
  EXPECT_LT(with_finding, 32);
}

}  // namespace
}  // namespace warpscope::test
