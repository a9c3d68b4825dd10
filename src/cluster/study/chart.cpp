#include "cluster/study/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/text.h"

namespace lobatto {
namespace {

// The plot's edges, in a picture of 480 by 300.
constexpr double plot_left = 62, plot_right = 464, plot_top = 12, plot_bottom = 254;

/// From values to places along one edge of the plot.
class ChartScale {
 public:
  ChartScale(const ChartAxis& axis, const std::vector<double>& values, double start, double end)
      : logarithmic_(axis.logarithmic), start_(start), end_(end), ticks_(axis.ticks) {
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    if (logarithmic_) {
      const double margin = std::max(0.06 * std::log10(*most / *least), *most < 1.5 * *least ? 0.3 : 0.05);
      low_ = std::log10(*least) - margin;
      high_ = std::log10(*most) + margin;
    } else {
      high_ = *most > 0 ? 1.08 * *most : 1;
    }
    if (ticks_.empty()) ticks_ = logarithmic_ ? ticks_by_decade() : even_ticks();
  }

  double operator()(double value) const {
    return std::lerp(start_, end_, ((logarithmic_ ? std::log10(value) : value) - low_) / (high_ - low_));
  }

  /// Those whose labels have `room` between them.
  std::vector<double> ticks(double room) const {
    std::vector<double> kept;
    for (const double tick : ticks_)
      if (kept.empty() || std::abs((*this)(tick) - (*this)(kept.back())) >= room) kept.push_back(tick);
    return kept;
  }

 private:
  std::vector<double> ticks_by_decade() const {
    const double decades = high_ - low_;
    const std::vector<double> leads = decades > 2.5 ? std::vector{1.0}
                                      : decades > 1 ? std::vector{1.0, 2.0, 5.0}
                                                    : std::vector{1.0, 1.5, 2.0, 3.0, 5.0, 7.0};
    std::vector<double> ticks;
    for (int power = static_cast<int>(std::floor(low_)); power <= high_; ++power)
      for (const double lead : leads)
        if (const double at = power + std::log10(lead); at >= low_ && at <= high_)
          ticks.push_back(lead * std::pow(10, power));
    return ticks;
  }

  std::vector<double> even_ticks() const {
    const double unit = std::pow(10, std::floor(std::log10(high_)));
    const double step = unit * (high_ > 6 * unit ? 2 : high_ > 3 * unit ? 1 : high_ > 1.5 * unit ? 0.5 : 0.2);
    std::vector<double> ticks;
    for (int i = 0; i * step <= high_; ++i) ticks.push_back(i * step);
    return ticks;
  }

  bool logarithmic_;
  double start_, end_;
  double low_ = 0, high_ = 1;
  std::vector<double> ticks_;
};

std::string label_below(double x, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x, plot_bottom + 17,
                     markup_text(text));
}

std::string legend_entry(const std::string& style, const std::string& name) {
  return fmt::format(R"(<span><i class="{}"></i>{}</span>)", style, markup_text(name));
}

std::string framed(const std::string& x_label, const std::string& y_label, const ChartScale& y,
                   const std::string& marks, const std::string& legend) {
  std::string svg = fmt::format(R"(<svg viewBox="0 0 480 300" role="img" aria-label="{} against {}">)",
                                markup_text(y_label), markup_text(x_label));
  for (const double tick : y.ticks(16))
    svg += fmt::format(R"(<path class="grid" d="M{0} {1:.1f}H{2}"/>)"
                       R"(<text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4}</text>)",
                       plot_left, y(tick), plot_right, plot_left - 6, short_number(tick));
  svg += fmt::format(R"(<path class="axis" d="M{} {}V{}H{}"/>)", plot_left, plot_top, plot_bottom, plot_right);
  svg += fmt::format(R"(<text x="{}" y="292" text-anchor="middle">{}</text>)", (plot_left + plot_right) / 2,
                     markup_text(x_label));
  svg += fmt::format(R"svg(<text transform="rotate(-90)" x="{}" y="13" text-anchor="middle">{}</text>)svg",
                     -(plot_top + plot_bottom) / 2, markup_text(y_label));
  return svg + marks + "</svg>\n<p class=\"legend\">" + legend + "</p>\n";
}

}  // namespace

std::string short_number(double value) {
  constexpr std::array prefixes{"", "k", "M", "G", "T"};
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  return fmt::format("{:.3g}{}", value, prefixes[prefix]);
}

std::string line_chart(const ChartAxis& x, const ChartAxis& y, const std::vector<ChartSeries>& series) {
  std::vector<double> all_x, all_y;
  for (const ChartSeries& line : series) {
    all_x.insert(all_x.end(), line.x.begin(), line.x.end());
    all_y.insert(all_y.end(), line.y.begin(), line.y.end());
  }
  const ChartScale across(x, all_x, plot_left, plot_right), up(y, all_y, plot_bottom, plot_top);
  std::string marks, legend;
  for (const double tick : across.ticks(34))
    marks += fmt::format(R"(<path class="axis" d="M{:.1f} {}v4"/>)", across(tick), plot_bottom) +
             label_below(across(tick), x.ticks.empty() ? short_number(tick) : fmt::format("{:.0f}", tick));
  for (const ChartSeries& line : series) {
    const char* style = std::array{"measured", "second", "ideal", "threshold"}[static_cast<int>(line.style)];
    std::string path, dots;
    for (std::size_t i = 0; i < line.x.size(); ++i) {
      path += fmt::format("{}{:.1f} {:.1f}", i == 0 ? 'M' : 'L', across(line.x[i]), up(line.y[i]));
      if (line.style == ChartSeries::Style::measured || line.style == ChartSeries::Style::second)
        dots += fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="4"><title>{}: {}</title></circle>)", style,
                            across(line.x[i]), up(line.y[i]), short_number(line.x[i]), short_number(line.y[i]));
    }
    marks += fmt::format(R"(<path class="{}" d="{}"/>{})", style, path, dots);
    legend += legend_entry(style, line.name);
  }
  return framed(x.label, y.label, up, marks, legend);
}

std::string stacked_chart(const std::string& x_label, const std::string& y_label, const std::vector<std::string>& bars,
                          const std::vector<std::string>& parts, const std::vector<std::vector<double>>& values) {
  std::vector<double> totals(values.size());
  std::transform(values.begin(), values.end(), totals.begin(),
                 [](const std::vector<double>& bar) { return std::accumulate(bar.begin(), bar.end(), 0.0); });
  const ChartScale up({y_label}, totals, plot_bottom, plot_top);
  const double slot = (plot_right - plot_left) / static_cast<double>(bars.size());
  const double width = std::min(0.7 * slot, 60.0);
  const auto label_every = static_cast<std::size_t>(std::ceil(30 / slot));
  std::string marks, legend;
  for (std::size_t bar = 0; bar < bars.size(); ++bar) {
    const double middle = plot_left + slot * (static_cast<double>(bar) + 0.5);
    if (bar % label_every == 0) marks += label_below(middle, bars[bar]);
    double below = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const double value = std::max(values[bar][part], 0.0);
      marks += fmt::format(R"(<rect class="part{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}">)"
                           R"(<title>{}: {}</title></rect>)",
                           part, middle - width / 2, up(below + value), width, up(below) - up(below + value),
                           markup_text(parts[part]), short_number(value));
      below += value;
    }
  }
  for (std::size_t part = 0; part < parts.size(); ++part)
    legend += legend_entry(fmt::format("part{}", part), parts[part]);
  return framed(x_label, y_label, up, marks, legend);
}

}  // namespace lobatto
