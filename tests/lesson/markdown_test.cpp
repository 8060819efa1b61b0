#include "lesson/markdown.h"

#include <random>

#include "base/text.h"
#include "lesson/mathematics.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

std::string set_in_line(const std::string& formula) {
  const std::string text = plain_text({Paragraph{.spans = parse_mathematics(formula)}});
  return replace_all(replace_all(text, "\u00a0", " "), "\u2009", "");
}

TEST(Markdown, ReadsStylesAndLeavesCodeLikeWordsAlone) {
  EXPECT_EQ(parse_markdown("a **b** *c* `*d*`").prose.at(0).spans,
            (std::vector<Span>{{"a "},
                               {"b", Font::bold},
                               {" "},
                               {"c", Font::italic},
                               {" "},
                               {"*d*", Font::mono, true}}));
  for (const char* const text : {"__shared__ a*b*c", "2 * 3 * 4", "5 $ or 6 $", "**open",
                                 "C[i]*x and y[j]*z", "-1 and #define"})
    EXPECT_EQ(parse_markdown(text).prose, plain_prose(text));
  EXPECT_EQ(parse_markdown(R"(\*a\* \$1\$)").prose, plain_prose("*a* $1$"));
}

TEST(Markdown, ReadsListsHeadingsCodeAndPictures) {
  const Markdown read = parse_markdown(
      "# Head\nIt has\n32. So\n\n- one\n  more\n  1. inner\n- two\n\n```cuda\nif (a) {\n  b;\n```\n"
      "$$x$$\n![a cat](my cat.png)");
  std::vector<std::tuple<Paragraph::Kind, int, std::string, std::string>> found;
  for (const Paragraph& one : read.prose)
    found.emplace_back(one.kind, one.depth, one.marker, plain_text({one}));
  EXPECT_EQ(found, (decltype(found){{Paragraph::Kind::heading, 0, "", "Head"},
                                    {Paragraph::Kind::text, 0, "", "It has 32. So"},
                                    {Paragraph::Kind::text, 1, "•", "one more"},
                                    {Paragraph::Kind::text, 2, "1.", "inner"},
                                    {Paragraph::Kind::text, 1, "•", "two"},
                                    {Paragraph::Kind::code, 0, "", "if (a) {\n  b;\n"},
                                    {Paragraph::Kind::formula, 0, "", "x"}}));
  EXPECT_EQ(read.pictures, std::vector<std::string>{"my cat.png"});
  EXPECT_HAS(error_of([] { parse_markdown(std::string(20'001, '*')); }), "Split the step");
}

TEST(Markdown, NoMarkupLosesOrReordersADigit) {
  constexpr std::array pieces{"*", "**", "`",  "$",    "$$", "^",  "_",  "{",
                              "}", " ",  "\n", "\n\n", "- ", "  ", "# ", "x"};
  const auto digits_of = [](std::string text) {
    std::erase_if(text, [](char letter) { return letter < '0' || letter > '9'; });
    return text;
  };
  std::mt19937 dice(16);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int i = 0; i < 14; ++i)
      text += dice() % 3 == 0 ? std::to_string(dice() % 10) : pieces[dice() % pieces.size()];
    try {
      EXPECT_EQ(digits_of(plain_text(parse_markdown(text).prose)), digits_of(text)) << text;
      ++accepted;
    } catch (const Error& problem) {
      EXPECT_HAS(problem.what(), "Check its braces");
    }
  }
  EXPECT_GT(accepted, 2500);
}

TEST(Mathematics, AFractionOrRootKeepsItsMeaningOnOneLine) {
  EXPECT_EQ(set_in_line(R"(\frac{a+b}{2n})"), "(a + b)/(2n)");
  EXPECT_EQ(set_in_line(R"(\frac{n^2}{32})"), "n2/32");
  EXPECT_EQ(set_in_line(R"(\sqrt{x-1} \le -\lceil n/2 \rceil)"), "√(x − 1) ≤ −⌈n/2⌉");
}

TEST(Mathematics, APowerStandsOverAnIndex) {
  const std::vector<Span> spans = parse_mathematics("x_{ij}^2");
  ASSERT_EQ(spans.size(), 4U);
  EXPECT_EQ(spans[0].font, Font::italic);
  EXPECT_LT(spans[1].rise, 0);
  EXPECT_GT(spans[3].rise, 0);
  EXPECT_LT(spans[3].scale, 1);
  EXPECT_EQ(spans[3].stands_over, 2);
  EXPECT_HAS(error_of([] { parse_mathematics(std::string(5000, '{')); }), "nested too deeply");
}

}  // namespace
}  // namespace warpscope::test
