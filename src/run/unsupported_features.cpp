#include "run/unsupported_features.h"

namespace lobatto {
namespace {

constexpr std::string_view refine_by_hand = "Raise `degree` or `mesh.refine` until the reports stop changing.";

constexpr UnsupportedFeature unknown_keys[] = {
    {"*", "viscosity", "fluid flow or viscous solids"},
    {"*", "creep", "creep"},
    {"*", "accuracy max_dofs adapt adaptive", "adaptive refinement", refine_by_hand},
    {"*", "thickness area section", "a thickness or a cross-section",
     "Loads and results on a 2D mesh are per unit thickness."},
    {"*", "units", "units", "Use one consistent set; `mesh.scale` multiplies the coordinates."},
    {"mesh", "size", "meshing", "Mesh the geometry with Gmsh; `refine` halves the cells."}};

constexpr UnsupportedFeature unknown_values[] = {
    {"physics", "viscoelasticity acoustics fluid flow stokes navier-stokes", "that physics"},
    {"analysis", "explicit", "explicit dynamics", "`transient` is implicit."},
    {"model", "ogden arruda-boyce", "that material model"}};

}  // namespace

std::span<const UnsupportedFeature> unsupported_keys() { return unknown_keys; }

std::span<const UnsupportedFeature> unsupported_values() { return unknown_values; }

}  // namespace lobatto
