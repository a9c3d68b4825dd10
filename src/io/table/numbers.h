#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/communicator.h"

namespace lobatto {

/// A number as a spreadsheet shows it, in any locale. Its marks are '.', ',' or 0 for none.
struct CellNumber {
  double value = 0;
  char decimal_mark = 0;
  char thousands_mark = 0;
  char doubtful_mark = 0;  ///< as in 1,234, which may be either
};

/// Nothing if the text is not a finite number. A doubtful mark is taken as a decimal one, unless it is `thousands`.
std::optional<CellNumber> read_cell_number(std::string_view text, char thousands = 0);

/// Gathers what a file's numbers show of its locale.
class NumberStyle {
 public:
  void note(const CellNumber& number, std::string_view text, int line);

  /// The doubtful mark that separates thousands, or 0 if all are decimal marks. An Error if the file does not settle
  /// that, or mixes the two decimal marks. Collective.
  char settle(const Communicator& communicator, char separator, const std::string& file);

 private:
  /// The first number that uses a mark in some way.
  struct Sighting {
    int line = 0;
    std::string text;

    bool seen() const { return line > 0; }
    void share(const Communicator& communicator);
  };
  struct Uses {
    Sighting decimal, thousands, doubtful;
  };

  Uses& uses_of(char mark) { return uses_[mark == '.' ? 0 : 1]; }

  std::array<Uses, 2> uses_;
};

}  // namespace lobatto
