// The table of expressions that the heat laws on cells read. Its columns are those of kernels::CellColumn.
#pragma once

#include <memory>
#include <vector>

#include "model/forms/patch.h"
#include "physics/heat/forms.h"

namespace lobatto {

/// The terms that a table is for. The columns that they do not need are 0.
enum class HeatTerms { cells, nodal_melting, carried };

/// A row for each material.
std::shared_ptr<DeviceExpressions> material_table(const HeatModel& model, Device& device, HeatTerms terms);

void set_material_times(DeviceExpressions& table, const StageTime& stage_time);

/// Both ends of each transition of the conductivity that a cell could be too coarse to resolve.
std::vector<double> conductivity_transitions(const HeatMaterial& material, const HeatModel& model);

/// The temperatures around a jump or a kink over which a moving material's coefficients are interpolated.
Interval window_around(const Interval& feature, const HeatModel& model);

}  // namespace lobatto
