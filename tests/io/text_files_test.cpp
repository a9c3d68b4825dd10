#include <gmock/gmock.h>

#include <limits>

#include "base/file_contents.h"
#include "io/history.h"
#include "io/matrix_market.h"
#include "io/summary.h"
#include "io/vtk/xml_files.h"
#include "support/files.h"

namespace lobatto {
namespace {

using testing::HasSubstr;

ReportValue scalar(const std::string& name, double value = 0) { return {name, {value}, false, {}}; }

TEST(History, HasAColumnForEachNumber) {
  const std::vector<ReportValue> reports{scalar("peak", 0.1 + 0.2), {"flux", {1, -2e-30}, true, {}}};
  EXPECT_EQ(history_header(reports), "step,time,peak,flux_x,flux_y\n");
  EXPECT_EQ(history_row(3, 0.5, reports), "3,0.5,0.30000000000000004,1,-2e-30\n");
}

TEST(History, KeepsNamesAsText) {
  const std::vector reports{scalar("a,\"b\"\n"), scalar("=1+1"), scalar("\t@x"), scalar("-1"), scalar("a-1")};
  EXPECT_EQ(history_header(reports), "step,time,\"a,\"\"b\"\"\n\",\"'=1+1\",\"\t'@x\",\"'-1\",\"a-1\"\n");
}

TEST(History, HasNoFormulaWhereSemicolonsSeparate) {
  EXPECT_EQ(history_header(std::vector{scalar("a;=1; +2\n-3")}), "step,time,\"a;'=1; '+2\n'-3\"\n");
}

TEST(History, NamesNoTwoColumnsAlike) {
  const std::vector<ReportValue> reports{scalar("time"), scalar("u_x"), {"u", {1, 2}, true, {}}};
  EXPECT_EQ(history_header(reports), "step,time,time_,u_x,u_x_,u_y\n");
}

TEST(Summary, IsJsonWhateverItHolds) {
  Summary summary;
  summary.reports = {scalar("\"caf\xe9\"\n", std::numeric_limits<double>::infinity())};
  summary.solver.relative_residual = std::numeric_limits<double>::quiet_NaN();
  const std::string text = summary_json(summary);
  EXPECT_THAT(text, HasSubstr("\"\\\"caf\xef\xbf\xbd\\\"\\n\": null"));
  EXPECT_THAT(text, HasSubstr("\"relative_residual\": null"));
  EXPECT_THAT(text, HasSubstr("\"fallbacks\": []"));
  EXPECT_THAT(text, HasSubstr("\"parameters\": {}"));
}

TEST(VtkIndex, KeepsNamesAsText) {
  const std::vector<vtk::ArrayInfo> arrays{{vtk::Section::point_data, "a\"<b>&", vtk::Number::float64, 1}};
  EXPECT_THAT(vtk::index_text(arrays, {}), HasSubstr("Name=\"a&#34;&#60;b&#62;&#38;\""));
}

TEST(ParallelMatrixMarket, JoinsTheRanksRows) {
  const auto world = Communicator::world();
  SparseRows matrix;
  matrix.global_rows = 2;
  matrix.global_columns = 5'000'000'000;
  const auto add_row = [&](const std::vector<std::int64_t>& columns, const std::vector<double>& values) {
    matrix.columns.insert(matrix.columns.end(), columns.begin(), columns.end());
    matrix.values.insert(matrix.values.end(), values.begin(), values.end());
    matrix.offsets.push_back(std::ssize(matrix.values));
  };
  matrix.first_row = world.is_root() ? 0 : 1;
  if (world.is_root()) add_row({0, 4'999'999'999}, {1.0 / 3, -2});
  if (world.rank() == world.size() - 1) add_row({1}, {1e-300});

  const test::ScratchFolder scratch;
  write_matrix_market(scratch.path() / "matrix.mtx", matrix, world);
  EXPECT_EQ(contents_of(scratch.path() / "matrix.mtx"),
            "%%MatrixMarket matrix coordinate real general\n2 5000000000 3\n"
            "1 1 0.3333333333333333\n1 5000000000 -2\n2 2 1e-300\n");
}

}  // namespace
}  // namespace lobatto
