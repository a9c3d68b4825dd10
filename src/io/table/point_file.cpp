#include "io/table/point_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <map>
#include <optional>

#include "base/log.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/text_stream.h"
#include "io/table/header.h"
#include "io/table/numbers.h"
#include "io/table/rows.h"

namespace lobatto {
namespace {

constexpr std::size_t longest_row = 1 << 20;
constexpr int rows_tag = 7301;

/// x, y and z come first.
std::vector<WantedColumn> numeric_columns(const PointColumns& wanted) {
  std::vector<WantedColumn> columns{{"x", true}, {"y", wanted.dimension > 1}, {"z", wanted.dimension > 2}};
  for (const std::string& name : wanted.needed) columns.push_back({name, true});
  for (const std::string& name : wanted.optional) columns.push_back({name, false});
  return columns;
}

void refuse_workbook(const std::filesystem::path& file, const Place& named_at) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".xlsx" || extension == ".xls" || extension == ".ods")
    throw input_error(named_at, fmt::format("{} is a workbook, not a text table", file.string()), "Save it as CSV.");
}

/// Rank 0's part: it keeps the first share of the rows, and sends each later block to the rank whose turn it is.
void deal_rows(const Communicator& communicator, TextStream& stream, std::string pending, char separator,
               const Place& first_row, std::string& kept) {
  int line = first_row.line;
  for (bool has_more = true; has_more;) {
    const int rank = std::min(static_cast<int>(stream.progress() * communicator.size()), communicator.size() - 1);
    has_more = stream.read(pending);
    const std::size_t length = has_more ? length_of_whole_rows(pending, separator) : pending.size();
    if (rank == 0)
      kept.append(pending, 0, length);
    else if (length > 0)
      MPI_Send(pending.data(), static_cast<int>(length), MPI_CHAR, rank, rows_tag, communicator.handle());
    line += static_cast<int>(std::count(pending.data(), pending.data() + length, '\n'));
    pending.erase(0, length);
    if (pending.size() > longest_row)
      throw input_error({first_row.file, line}, "this row is longer than the limit of 1 MiB",
                        "Check that its quotes are closed, and that it is the right file.");
  }
}

/// The others' part, up to an empty message. They take every block even if they cannot keep it.
void receive_rows(const Communicator& communicator, std::string& kept) {
  std::string block(2 * longest_row, '\0');
  bool has_room = true;
  for (int length = 1; length > 0;) {
    MPI_Status status;
    MPI_Recv(block.data(), static_cast<int>(block.size()), MPI_CHAR, 0, rows_tag, communicator.handle(), &status);
    MPI_Get_count(&status, MPI_CHAR, &length);
    try {
      if (has_room) kept.append(block, 0, length);
    } catch (const std::bad_alloc&) {
      has_room = false;
    }
  }
  if (!has_room) throw std::bad_alloc();
}

/// One rank's rows, as text.
struct RowShare {
  TableHeader header;
  std::string text;
  int first_line = 0;
  std::string head{};  ///< the start of the file, with the header
};

RowShare read_share(const Communicator& communicator, const std::filesystem::path& file, const Place& named_at,
                    const std::vector<WantedColumn>& columns) {
  std::optional<TextStream> stream;
  std::string head;
  communicator.together([&] {
    if (!communicator.is_root()) return;
    refuse_workbook(file, named_at);
    stream.emplace(file.string(), "point file", named_at);
    stream->read(head);
  });
  communicator.broadcast(head);
  RowShare share{find_table_header(head, columns, file.string()), {}, 0, head};
  const Place first_row{file.string(), share.header.line + 1};

  std::exception_ptr failure;
  try {
    if (communicator.is_root())
      deal_rows(communicator, *stream, head.substr(share.header.end), share.header.separator, first_row, share.text);
    else
      receive_rows(communicator, share.text);
  } catch (...) {
    failure = std::current_exception();
  }
  for (int rank = 1; communicator.is_root() && rank < communicator.size(); ++rank)
    MPI_Send(nullptr, 0, MPI_CHAR, rank, rows_tag, communicator.handle());
  communicator.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
  share.first_line =
      first_row.line + static_cast<int>(communicator.offset(std::count(share.text.begin(), share.text.end(), '\n')));
  return share;
}

/// A pipe can be read only once, and each pass of a run needs its points. So its rows are kept.
RowShare rows_of_file(const Communicator& communicator, const std::filesystem::path& file, const Place& named_at,
                      const std::vector<WantedColumn>& columns) {
  static std::map<std::filesystem::path, RowShare> of_pipes;
  if (const auto kept = of_pipes.find(file); kept != of_pipes.end()) {
    RowShare share = kept->second;
    share.header = find_table_header(share.head, columns, file.string());
    return share;
  }
  std::error_code absent;
  const bool is_pipe = communicator.any(communicator.is_root() && !std::filesystem::is_regular_file(file, absent));
  RowShare share = read_share(communicator, file, named_at, columns);
  if (is_pipe) of_pipes.emplace(file, share);
  return share;
}

int label_column(const TableHeader& header) {
  const auto is_label = [](const std::string& name) {
    return lower_case(name) == "name" || lower_case(name) == "label";
  };
  const auto found = std::find_if(header.names.begin(), header.names.end(), is_label);
  return found == header.names.end() ? -1 : static_cast<int>(found - header.names.begin());
}

std::string with_single_quotes(std::string_view cell) {
  std::string text;
  for (std::size_t i = 0; i < cell.size(); i += cell.substr(i, 2) == "\"\"" ? 2 : 1) text += cell[i];
  return text;
}

/// Turns a share's text into numbers.
class ShareParser {
 public:
  ShareParser(const RowShare& share, const PointColumns& wanted, std::string file)
      : share_(share), header_(share.header), wanted_(wanted), file_(std::move(file)) {}

  NumberStyle& style() { return style_; }

  PointTable parse(char thousands) {
    PointTable table;
    table.place = {file_};
    const int labels = wanted_.labels ? label_column(header_) : -1;
    table.has_labels = labels >= 0;
    const std::vector<WantedColumn> names = numeric_columns(wanted_);
    std::vector<std::pair<int, std::vector<double>*>> targets;
    for (std::size_t i = 3; i < names.size(); ++i)
      if (header_.columns[i] >= 0) targets.emplace_back(header_.columns[i], &table.columns[names[i].name]);

    RowReader rows(share_.text, header_.separator, share_.first_line);
    while (rows.next()) {
      if (rows.may_be_comment() && !header_.fits(rows.cells())) continue;
      note_first_cell(rows);
      check_width(rows);
      refuse_totals(rows);
      Point& position = table.positions.emplace_back();
      for (int axis = 0; axis < 3; ++axis)
        if (header_.columns[axis] >= 0) position[axis] = wanted_.scale * number(rows, header_.columns[axis], thousands);
      for (const auto& [column, values] : targets) values->push_back(number(rows, column, thousands));
      if (table.has_labels) table.labels.push_back(as_utf8(with_single_quotes(cell(rows, labels))));
      table.lines.push_back(rows.line());
    }
    rows.check(file_);
    return table;
  }

  /// A row such as `# 2,0.5,0.5` has a name that starts with '#', or is commented out. Where the other rows start with
  /// numbers, the second is as likely. Collective.
  void settle_doubtful_rows(const Communicator& communicator) const {
    const int line = communicator.min(first_doubtful_line_);
    if (line == no_line) return;
    if (communicator.any(has_numbered_row_))
      throw input_error({file_, line}, "this row starts with '#', and may be data or may be commented out",
                        "To keep it, put its first cell in double quotes. To leave it out, remove it.");
    log::notice(
        fmt::format("{}:{}: this row starts with '#' but fills the columns, so it is read as data, like any other "
                    "such row. To leave one out, remove it.",
                    file_, line));
  }

 private:
  static constexpr int no_line = std::numeric_limits<int>::max();

  void note_first_cell(const RowReader& row) {
    if (row.may_be_comment()) first_doubtful_line_ = std::min(first_doubtful_line_, row.line());
    has_numbered_row_ =
        has_numbered_row_ || (is_digit(share_.text[row.start()]) && read_cell_number(row.cells().front()));
  }

  static std::string_view cell(const RowReader& row, int column) {
    return column < std::ssize(row.cells()) ? row.cells()[column] : std::string_view();
  }

  /// With its coordinates summed too, such a row may lie in the mesh, and would double the load.
  void refuse_totals(const RowReader& row) const {
    if (is_digit(share_.text[row.start()])) return;
    const std::string name = lower_case(row.cells().front());
    for (const std::string_view word : {"total", "totals", "total:", "subtotal", "grand total", "sum", "sum:"})
      if (name == word)
        throw input_error({file_, row.line()}, "this looks like a row of totals",
                          "Remove it. If it is a point, give it another name.");
  }

  /// Between spaces, a cell that is missing would shift the others.
  void check_width(const RowReader& row) const {
    const std::size_t width = row.cells().size();
    if (header_.separator == ' ' ? width == header_.names.size() : width <= header_.names.size()) return;
    throw input_error(
        {file_, row.line()},
        fmt::format("the row has {} cells, but the header on line {} names {}", width, header_.line,
                    header_.names.size()),
        header_.separator == ','
            ? "If its numbers have decimal or thousands commas, write them without, or separate the cells "
              "with semicolons. Give every column a name."
            : "Give every column a name, and every row the same cells.");
  }

  double number(const RowReader& row, int column, char thousands) {
    const std::string_view text = cell(row, column);
    const std::optional<CellNumber> read = read_cell_number(text, thousands);
    if (!read)
      throw input_error(
          {file_, row.line()},
          fmt::format(
              "column {} {}", in_quotes(header_.names[column]),
              text.empty() ? "is empty" : fmt::format("holds {}, which is not a finite number", in_quotes(text))),
          "Write a plain number, such as -1.5e3, or remove the row, as one of units, totals or notes must be.");
    style_.note(*read, text, row.line());
    return read->value;
  }

  const RowShare& share_;
  const TableHeader& header_;
  const PointColumns& wanted_;
  std::string file_;
  NumberStyle style_;
  int first_doubtful_line_ = no_line;
  bool has_numbered_row_ = false;
};

/// An optional column that is misspelt would be lost, with its load. Short names, such as fx, are too near to others.
void check_unused_columns(const TableHeader& header, const PointColumns& wanted, const PointTable& table,
                          const std::string& file) {
  std::vector<std::string> absent;
  for (const std::string& name : wanted.optional)
    if (name.size() > 4 && !table.columns.contains(name)) absent.push_back(name);
  std::vector<std::string> unused;
  for (int column = 0; column < std::ssize(header.names); ++column) {
    const std::string& name = header.names[column];
    if (name.empty() || std::count(header.columns.begin(), header.columns.end(), column) > 0) continue;
    if (const std::string guess = did_you_mean(name, absent); !guess.empty())
      throw input_error({file, header.line}, fmt::format("the column {} would not be used", in_quotes(name)),
                        guess + "If not, remove the column, or give it a name that is less like that.");
    unused.push_back(in_quotes(name));
  }
  if (!wanted.optional.empty() && !unused.empty())
    log::notice(fmt::format("{}: these columns are not used: {}; it may have {}", file, listed(unused),
                            listed(wanted.optional)));
}

}  // namespace

PointTable read_point_file(const Communicator& communicator, const std::filesystem::path& file, const Place& named_at,
                           const PointColumns& wanted) {
  const RowShare share = rows_of_file(communicator, file, named_at, numeric_columns(wanted));
  ShareParser parser(share, wanted, file.string());
  PointTable table;
  communicator.together([&] { table = parser.parse(0); });
  if (const char thousands = parser.style().settle(communicator, share.header.separator, file.string()); thousands != 0)
    communicator.together([&] { table = parser.parse(thousands); });
  parser.settle_doubtful_rows(communicator);
  if (communicator.all(table.positions.empty()))
    throw input_error({file.string(), share.header.line}, "there are no rows under this header",
                      "Export the table again, or remove the entry that names it.");
  check_unused_columns(share.header, wanted, table, file.string());
  return table;
}

}  // namespace lobatto
