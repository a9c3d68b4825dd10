#pragma once

#include <span>
#include <string>

#include "io/report_value.h"

namespace lobatto {

/// The report's name, and for a vector or a matrix the entry's suffix, such as _x or _1_2.
std::string column_name(const ReportValue& report, std::size_t entry);

/// The first line of history.csv. A report that is a list has the columns NAME_x, NAME_y and NAME_z.
std::string history_header(std::span<const ReportValue> reports, const std::string& time_name = "time");

/// One step's line, with numbers that read back to the bit.
std::string history_row(int step, double time, std::span<const ReportValue> reports);

}  // namespace lobatto
