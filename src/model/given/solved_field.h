#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <memory>
#include <optional>
#include <vector>

#include "model/fields/solution.h"
#include "model/forms/device_field.h"
#include "model/given/local_search.h"
#include "model/sampling/focus.h"

namespace lobatto {

/// A scalar field of a solution, for the expressions of another problem on the same mesh. Nothing is interpolated: each
/// point gets the value that the solution has there, in that cell. The field's model must outlive it.
class SolvedField final : public DeviceField {
 public:
  /// Collective.
  SolvedField(Field field, std::shared_ptr<const Solution> solution);

  /// Takes a later solution on the same space. Terms that read the field see it when they next run. A field that this
  /// one's formulas name must be updated first. Collective.
  void update(std::shared_ptr<const Solution> solution);

  double at(const Point& position) const override;
  Binding at_points(Backend& backend, const std::shared_ptr<const CellSet>& cells, const Rule& rule) const override;

 private:
  /// A thread's values at the points of its focus.
  struct Sampled {
    std::shared_ptr<const std::vector<Point>> references;
    std::optional<FieldSampler> sampler;
    LaneCells cells;
    std::span<const Lanes> values;
  };

  /// What has been given to terms, for as long as they hold it.
  struct Lent {
    std::weak_ptr<const CellSet> cells;
    Rule rule;
    std::weak_ptr<const Restriction> restriction;
    std::weak_ptr<StoredData> data;
  };

  void find_range();
  Binding nodal(Backend& backend, const std::shared_ptr<const CellSet>& cells, const Rule& rule) const;
  std::shared_ptr<StoredData> point_data(Backend& backend, const std::shared_ptr<const CellSet>& cells,
                                         const Rule& rule) const;

  /// Recipes share it, since they may outlive this object.
  struct Source {
    Field field;
    std::shared_ptr<const Solution> solution;
  };

  std::shared_ptr<Source> source_;
  LocalSearch search_;
  FocusUser focus_user_;
  mutable tbb::enumerable_thread_specific<Sampled> sampled_;
  mutable std::weak_ptr<StoredData> nodal_data_;
  mutable std::vector<Lent> lent_;
};

}  // namespace lobatto
