// The loads on faces, as the host evaluates them.
#pragma once

#include <span>
#include <vector>

#include "problem/heat/model.h"
#include "problem/results/supports/load_integrals.h"

namespace lobatto {

/// Of loads or contacts.
template <class OnFaces>
EntityIndex index_faces(const std::vector<OnFaces>& list, const Mesh& mesh) {
  EntityIndex::Entries entries;
  for (int i = 0; i < std::ssize(list); ++i) entries.add(i, mesh.dimension - 1, list[i].faces);
  return EntityIndex(std::move(entries));
}

/// The heat per area that a face's loads take out. `loads` indexes the model's; both must outlive the result.
LoadIntegrals::Density loss_through(const HeatModel& model, const EntityIndex& loads);

}  // namespace lobatto
