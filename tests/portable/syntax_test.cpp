#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "kernels/edits.h"
#include "kernels/formula.h"
#include "syntax/call_site.h"
#include "syntax/tokens.h"

namespace warpscope {
namespace {

TEST(Scanner, FindsCommentsInDirectivesButNotInStrings) {
  const std::vector<std::string_view> expected{"/* a\nb */", "// c", "// d"};
  EXPECT_EQ(source::comments_in("/* a\nb */ f(\"http://x\", '\"'); // c\n#define N 4 // d\n"),
            expected);
  EXPECT_EQ(source::before_line_comment("f(\"//\"); /* a */ // b"), "f(\"//\"); /* a */ ");
}

TEST(Scanner, LayoutAndCommentsDoNotCount) {
  const std::vector<std::string> tokens{"for", "(", "int",      "i", "=",  "0", ";",
                                        "i",   "<", "n",        ";", "++", "i", ")",
                                        "f",   "(", "\"a  b\"", ")", ";"};
  const std::array gaps{" ", "\n", "\t ", " /* x */ ", " // y\n", " \\\n"};
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    std::string text = "#define  F(x)  x // z\n\n";
    for (const std::string& token : tokens) text += token + gaps[random() % gaps.size()];
    EXPECT_EQ(source::without_layout(text),
              source::without_layout("#define F(x) x\nfor(int i=0;i<n;++i)f(\"a  b\");"));
  }
}

TEST(Scanner, SpacesThatChangeTheMeaningCount) {
  for (const auto& [one, other] : {std::pair{"a++ + b", "a + ++b"},
                                   {"a && b", "a & &b"},
                                   {"#define F(x)", "#define F (x)"},
                                   {"#define A\nb", "#define A b"},
                                   {"int a", "inta"},
                                   {"\"a b\"", "\"a  b\""}})
    EXPECT_NE(source::without_layout(one), source::without_layout(other)) << one;
}

TEST(Scanner, ACallKeepsItsSpacingAndIsNotConfusedByLiterals) {
  const WrittenCall call = find_call("f(',', \"a\\\")\", n *  /*x*/ v[1]);", 1, "f");
  EXPECT_EQ(call.arguments, (std::vector<std::string>{"','", "\"a\\\")\"", "n *        v[1]"}));
  EXPECT_TRUE(call.is_discarded);
}

TEST(Scanner, OnlyABarrierInCodeCanBeTakenOut) {
  EXPECT_EQ(with_barrier_toggled("f(\"//\"); __syncthreads();", 1),
            "f(\"//\"); /* __syncthreads() */;");
  EXPECT_EQ(with_barrier_toggled("#define S __syncthreads()", 1),
            "#define S /* __syncthreads() */");
  EXPECT_EQ(with_barrier_toggled("a;\n/* __syncthreads() */;", 2), "a;\n__syncthreads();");
  for (const char* const line :
       {"// __syncthreads();", "/* x __syncthreads(); */", "puts(\"__syncthreads()\");"})
    EXPECT_EQ(barrier_on(line, 1), Barrier::none) << line;
}

TEST(Formula, IsExactIntegerArithmetic) {
  const Names names{{"N", 100'000}, {"BLOCK_X", 16}};
  EXPECT_EQ(evaluate("(N + BLOCK_X) / 7 * 7 - 3 % 2", names), 100'015);
  EXPECT_EQ(evaluate("(N * N * N + 1) % 10", names), 1);
  EXPECT_EQ(evaluate("(0 - 7) / 2", names), -3);
  EXPECT_EQ(evaluate("N % BLOCK_X + 8 % 4 == 0", names), 1);
  EXPECT_EQ(evaluate("010 + 00", names), 10);
  EXPECT_EQ(evaluate("80 <= BLOCK_X", names), 0);
  for (const char* const formula : {"", "M", "N /", "N / 0", "N % (0 - 2)", "(N", "1.5", "0x10",
                                    "N N", "N & 1", "N = 1", "N * N * N * N / N"})
    EXPECT_THROW(evaluate(formula, names), Error) << formula;
}

}  // namespace
}  // namespace warpscope
