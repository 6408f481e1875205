#include <filesystem>
#include <fstream>

#include "tests/parser/parsing.hpp"

namespace squall::parser {
namespace {

using testing::HasSubstr;
using namespace std::string_view_literals;

std::string with_guard(const std::string& guard) { return "module m x : [0..1]; [] " + guard + " -> true; endmodule"; }

/// Formulas f1 to f`count`. Each has the given body, with `#` standing for the formula before it.
std::string formula_chain(int count, std::string_view body) {
  std::string text = "formula f0 = x;";
  for (int i = 1; i <= count; ++i) {
    text += "formula f" + std::to_string(i) + " = ";
    for (const char letter : body) {
      text += letter == '#' ? "f" + std::to_string(i - 1) : std::string(1, letter);
    }
    text += ";";
  }
  return text;
}

TEST(ParserSource, ShowsThePlaceOfAFault) {
  EXPECT_EQ(refusal("module m\n state : [0..3];\n [] state<3 -> (stat'=1);\nendmodule\n"),
            "m.prism:3:17: error: unknown variable 'stat'; did you mean 'state'?\n"
            "  3 |  [] state<3 -> (stat'=1);\n"
            "    |                 ^~~~");
}

TEST(ParserSource, MissesASemicolonWhereItBelongs) {
  EXPECT_THAT(refusal("const N = 1\n\nmodule m endmodule"), HasSubstr("m.prism:1:12: error: expected ';'"));
}

TEST(ParserSource, IgnoresEncodingAndLayout) {
  const std::string clean = refusal("//\nmodule m\n [] y -> true;\nendmodule\n");
  ASSERT_THAT(clean, HasSubstr("m.prism:3:5"));
  EXPECT_EQ(refusal("\xEF\xBB\xBF// \xC3\xA9\r\nmodule m\r\n\t[] y -> true;\r\nendmodule // \xE9"), clean);
  EXPECT_EQ(refusal("//\rmodule m\r [] y -> true;\rendmodule"), clean);
}

TEST(ParserSource, NamesAWrongEncoding) {
  for (const std::string_view text : {"\xFF\xFEm\0d\0"sv, "m\0d\0p\0"sv, "\0m\0d\0p"sv}) {
    EXPECT_THAT(refusal(text), HasSubstr("UTF-16"));
  }
  EXPECT_THAT(refusal("const \xE9;"), testing::AllOf(HasSubstr("0xE9"), HasSubstr("const ?;")));
}

TEST(ParserSource, ShortensLongLines) {
  EXPECT_LT(refusal(with_guard(repeated("x=0 | ", 1000) + "y" + repeated(" | x=0", 1000))).size(), 500U);
}

TEST(ParserSource, ReadsFilesUpToALimit) {
  const std::filesystem::path file = std::filesystem::path(testing::TempDir()) / "squall_parser_source.prism";
  std::ofstream(file) << "dtmc";
  EXPECT_EQ(read_source(file, 4)->text, "dtmc");
  EXPECT_THROW(read_source(file, 3), InvalidInput);
  std::filesystem::remove(file);
  EXPECT_THROW(read_source(file), InvalidInput);
  EXPECT_THROW(read_source(file.parent_path()), InvalidInput);
}

TEST(ParserLimits, AcceptsLongAndDeepExpressions) {
  const auto guard = [](const std::string& text) { return parse(with_guard(text)).modules[0].commands[0].guard; };
  EXPECT_EQ(guard(repeated("(", 1900) + "x=0" + repeated(")", 1900))->op, Op::Equal);
  EXPECT_EQ(guard(repeated("x=0 ? true : ", 1900) + "false")->op, Op::Conditional);
  EXPECT_EQ(guard(repeated("x=0 | ", 20000) + "x=1")->operands.size(), 20001U);
  EXPECT_LT(guard(repeated("x+", 20000) + "x=0")->height, 20);
  EXPECT_EQ(guard("1" + repeated("-3+5-1-2", 1001) + " = -1000")->value.integer, 1);
}

TEST(ParserLimits, RefusesDeepNesting) {
  for (const char* level : {"(", "-", "!", "min(", "x=0 ? 1 : ", "x^", "x*"}) {
    EXPECT_THAT(refusal(with_guard(repeated(level, 20000) + "x")), HasSubstr("limit of 2000 levels")) << level;
  }
  for (const char* level : {"X ", "P>0 [ F ", "filter(first, "}) {
    EXPECT_THAT(fault_of("P=? [ " + repeated(level, 20000) + "b ]"), HasSubstr("limit of 2000 levels")) << level;
  }
  EXPECT_THAT(refusal("system " + repeated("(", 20000)), HasSubstr("limit of 2000 levels"));
}

TEST(ParserLimits, CountsThroughFormulas) {
  EXPECT_THAT(refusal(formula_chain(5000, "#+1") + with_guard("true")), HasSubstr("limit of 2000 levels"));
  EXPECT_THAT(refusal("formula top = f5000;" + formula_chain(5000, "#") + with_guard("true")),
              HasSubstr("limit of 2000 levels"));
  EXPECT_THAT(refusal(formula_chain(100, "#+#") + with_guard("true")), HasSubstr("terms"));
}

}  // namespace
}  // namespace squall::parser
