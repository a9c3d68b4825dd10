#include "model/points/points_entry.h"

#include "model/case/point_source.h"

namespace lobatto {

std::vector<PointsEntry> points_entries_of(const Value& document, const PointKeys& keys) {
  std::vector<PointsEntry> entries;
  for (const Value& entry : entries_of(document, "points"))
    entries.push_back({point_source_of(entry), expressions_of(entry.find("at")), expressions_of(entry.find(keys.load)),
                       optional_expression(entry, keys.ground), optional_expression(entry, keys.ambient),
                       optional_expression(entry, keys.mass)});
  return entries;
}

}  // namespace lobatto
