#pragma once

#include <petscdmplex.h>
#include <petscsf.h>

#include <span>

#include "base/communicator.h"
#include "base/petsc.h"

namespace lobatto::plex {

using OwnedDM = petsc::Owned<DM, DMDestroy>;
using OwnedSection = petsc::Owned<PetscSection, PetscSectionDestroy>;
using OwnedIS = petsc::Owned<IS, ISDestroy>;
using StarForest = petsc::Owned<PetscSF, PetscSFDestroy>;

/// Leaf i has the root remotes[i], and the index leaves[i], or i if `leaves` is empty. Collective.
StarForest make_star_forest(const Communicator& communicator, PetscInt roots, std::span<PetscSFNode> remotes,
                            std::span<PetscInt> leaves = {});

/// Copies each root's item to its leaves. An item has `item_bytes`, a multiple of 4. Collective.
void broadcast_items(const StarForest& forest, std::size_t item_bytes, const void* roots, void* leaves);

/// A section that gives each of its points, from 0 on, so many values.
OwnedSection make_section(std::span<const int> sizes);

/// A DMPlex with the cells 0 to cone_sizes.size() - 1, followed by `other_points` that have no cones. `cones` lists
/// those of the cells one after another. The caller sets the cell types. Collective.
OwnedDM make_plex(const Communicator& communicator, int dimension, std::span<const int> cone_sizes,
                  std::span<const PetscInt> cones, PetscInt other_points);

/// Gives a type to all the points that have it: `count` consecutive ones, or those of an ascending list.
void set_cell_type(DM dm, DMPolytopeType type, PetscInt first, PetscInt count);
void set_cell_type(DM dm, DMPolytopeType type, std::span<const PetscInt> points);

}  // namespace lobatto::plex
