#pragma once

#include <string>
#include <vector>

namespace lobatto {

/// Three digits, with k, M or G from a thousand up.
std::string short_number(double value);

struct ChartAxis {
  std::string label;
  bool logarithmic = false;     ///< if not, it starts at 0
  std::vector<double> ticks{};  ///< none: round numbers
};

struct ChartSeries {
  /// `second` is measured too, in another colour.
  enum class Style { measured, second, ideal, threshold };

  std::string name;
  Style style = Style::measured;
  std::vector<double> x{}, y{};
};

/// An SVG element, and its legend. Colours come from the page's style sheet.
std::string line_chart(const ChartAxis& x, const ChartAxis& y, const std::vector<ChartSeries>& series);

/// A bar for each of `bars`, stacked from values[bar][part].
std::string stacked_chart(const std::string& x_label, const std::string& y_label, const std::vector<std::string>& bars,
                          const std::vector<std::string>& parts, const std::vector<std::vector<double>>& values);

}  // namespace lobatto
