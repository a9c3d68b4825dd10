#include "io/table/point_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/expectations.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

PointTable table_from(std::string_view text, const Communicator& communicator = Communicator::self()) {
  const ScratchFolder folder;
  return read_point_file(communicator, folder.write("p.csv", text), {"case.yaml", 4},
                         {.dimension = 2, .needed = {"power"}, .labels = true});
}

std::string refusal_of_table(std::string_view text, const Communicator& communicator = Communicator::self()) {
  return refusal([&] { table_from(text, communicator); });
}

std::string in_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : ascii) bytes += {letter, '\0'};
  return bytes;
}

TEST(PointFile, ReadsWhatSpreadsheetsSave) {
  for (const std::string& text : std::initializer_list<std::string>{
           "x,y,power\n0.5,-2,1250.5\n1,0.25,3000",
           "\xEF\xBB\xBFPower ,Y,X,\r\n1250.5,-2,.5,\r\n\r\n,,,\r\n3e3,+0.25,1.,\r\n",
           "x,y,power\r0.5,-2,1.2505d3\r1,0.25,3000\r",
           "sep=;\nx y power of the \"big one\n\nx (m);y [m];power (W)\n0,5;-2;1250,5\n1;0,25;3000\n;;\n",
           "x;y;power\n0,5;\u22122;1.250,5\n1;0,250;3.000\n", "x;y;power\n0,5;-2;1\u00a0250,5\n1,000;0,25;3 000\n",
           "\"x\", y, note, power\n0.5, -2, \"a \"\"b\"\",\nc\", \"1,250.5\"\n1, 0.25, 5\" pipe, \"3,000\"\n",
           "x,y,power\n\"0,5\",-2,\"1250,5\"\n1,\"0,25\",3000\n",
           "# x y power\n  0.5   -2\t1250.5\n# a note\n1.000 0.25 3000 \n",
           ",x,y,power\n0,0.5,-2,1250.5\n1,1,0.25,3000\n",
           in_utf16("x\ty\tpower\r\n0.5\t-2\t1250.5\r\n1\t0.25\t3000\r\n")}) {
    SCOPED_TRACE(text);
    PointTable table = table_from(text);
    EXPECT_THAT(table.positions, ElementsAre(Point{0.5, -2}, Point{1, 0.25}));
    EXPECT_THAT(table.columns["power"], ElementsAre(1250.5, 3000));
  }
}

TEST(PointFile, ThreeDecimalsFollowTheSeparator) {
  EXPECT_THAT(table_from("x,y,power\n1.250,2,3\n").positions, ElementsAre(Point{1.25, 2}));
  EXPECT_THAT(table_from("x;y;power\n1,250;2;3\n").positions, ElementsAre(Point{1.25, 2}));
}

TEST(PointFile, ARowWhoseNameStartsWithAHashIsData) {
  for (const char* text :
       {"name,x,y,power\n# 1,0,0,2\n# x y power, as measured\n## b,0,0,3\n#\n# in W, 2024\n#,0,0,4\n",
        "name;x;y;power\n# 1;0;0;2\n# a 5\" pipe;\"open\n####\n#2;0;0;3\nC;0;0;4\n",
        "name x y power\n# 0 0 2\n# old 0 0 9\n## 0 0 3\nC 0 0 4\n",
        "x,y,power\n0,0,2\n# 0,0,9\n0,0,3\n## 0,0,9\n0,0,4\n"}) {
    SCOPED_TRACE(text);
    EXPECT_THAT(table_from(text).columns["power"], ElementsAre(2, 3, 4));
  }
}

TEST(PointFile, SaysWhyItRefuses) {
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "p.csv: error: the file is empty"},
           {"1,2,3\n", "no row names the columns"},
           {"x,y,power\n", "p.csv:1: error: there are no rows"},
           {"title\nx,y,powr\n1,2,3\n", "p.csv:2: error: there is no column 'power', only 'x', 'y', 'powr'"},
           {"x,y,x,power\n1,2,3,4\n", "columns 1 and 3 are both 'x'"},
           {"1,2,3\nx,y,power\n1,2,3\n", "p.csv:1: error: this looks like a row of the table"},
           {"x,y,power\n0,5,2,3\n", "p.csv:2: error: the row has 4 cells"},
           {"x y z power\n1 2 3\n", "p.csv:2: error: the row has 3 cells"},
           {"x,y,power\n1,,3\n", "p.csv:2: error: column 'y' is empty"},
           {"x,y,power\n1,2,3\n\n#N/A,2,3\n", "p.csv:4: error: column 'x' holds '#N/A'"},
           {"x,y,power\n1,2,3\n####,2,3\n", "p.csv:3: error: column 'x' holds '####'"},
           {"name,x,y,power\nA,1,2,3\n# 2,1,,3\n", "p.csv:3: error: column 'y' is empty"},
           {"id,x,y,power\n1,1,2,3\n# 2,1,2,3\n", "p.csv:3: error: this row starts with '#', and may be data"},
           {"x,y,power\n1,nan,3\n", "holds 'nan'"},
           {"x,y,power\n1,1e999,3\n", "holds '1e999'"},
           {"x,y,power\n1,--2,3\n", "holds '--2'"},
           {"x;y;power\n1;01.02.2024;3\n", "holds '01.02.2024'"},
           {"x;y;power\n1;2 5;3\n", "holds '2 5'"},
           {"x;y;power\n0,5;2;1.250\n", "p.csv:2: error: '1.250' is ambiguous"},
           {"x;y;power\n1;2;1.250\n", "'1.250' is ambiguous"},
           {"x\ty\tpower\n1\t2\t1,250\n", "'1,250' is ambiguous"},
           {"x;y;power\n0,5;2;3\n0.5;2;3\n", "p.csv:3: error: '0.5' on line 3 has a decimal point"},
           {"x,y,power\n1,2,\"3\n4,5,6\n", "p.csv:2: error: a quote is never closed"},
           {"x,y,power\n1,2,\"3\"4\n", "goes on after its closing quote"},
           {"x,y,power\n1,2," + std::string(2 << 20, '1'), "p.csv:2: error: this row is longer than the limit"},
           {std::string("PK\3\4\24\0\0", 7), "this is not plain text"}})
    EXPECT_THAT(refusal_of_table(text), HasSubstr(message));
}

/// Every row takes two lines. Only the last shows that the point separates thousands.
std::string long_table(int rows) {
  std::string text = "name;x;y;power\r\n";
  for (int row = 0; row < rows; ++row) text += fmt::format("\"a;\"\"\r\n{0}\";{0};0,5;2.000\r\n", row);
  return text + fmt::format("\"a;\"\"\r\n{0}\";{0};0,5;2.000,0\r\n", rows);
}

TEST(ParallelPointFile, RanksShareTheRowsInOrder) {
  constexpr int rows = 30'000;
  const Communicator world = Communicator::world();
  for (const std::string& text : {long_table(rows), in_utf16(long_table(rows))}) {
    PointTable table = table_from(text, world);
    const std::int64_t count = std::ssize(table.positions);
    EXPECT_EQ(world.sum(count), rows + 1);
    EXPECT_LT(count, 1.3 * rows / world.size());
    const std::int64_t first = world.offset(count);
    int wrong = 0;
    for (std::int64_t i = 0, row = first; i < count; ++i, ++row)
      wrong += int{table.positions[i] != Point{static_cast<double>(row), 0.5} || table.lines[i] != 2 + 2 * row ||
                   table.labels[i] != fmt::format("a;\"\n{}", row) || table.columns["power"][i] != 2000};
    EXPECT_EQ(wrong, 0);
  }
}

TEST(ParallelPointFile, ALateFaultReachesEveryRank) {
  EXPECT_THAT(refusal_of_table(long_table(30'000) + "b;1;2;?\n", Communicator::world()), HasSubstr("p.csv:60004: "));
  EXPECT_THAT(refusal_of_table(long_table(30'000) + '\0', Communicator::world()), HasSubstr("p.csv:60004: "));
}

}  // namespace
}  // namespace lobatto::test
