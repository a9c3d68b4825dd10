#include "run/unsupported_features.h"

namespace lobatto {
namespace {

constexpr UnsupportedFeature unknown_keys[] = {
    {"*", "viscosity", "fluid flow or viscous solids"},
    {"*", "creep", "creep"},
    {"*", "thickness area section", "a thickness or a cross-section",
     "Loads and results on a 2D mesh are per unit thickness."},
    {"*", "units", "units", "Use one consistent set; `mesh.scale` multiplies the coordinates."}};

constexpr UnsupportedFeature unknown_values[] = {
    {"physics", "viscoelasticity acoustics fluid flow stokes navier-stokes", "that physics"},
    {"analysis", "explicit", "explicit dynamics", "`transient` is implicit."},
    {"model", "ogden arruda-boyce", "that material model"}};

}  // namespace

std::span<const UnsupportedFeature> unsupported_keys() { return unknown_keys; }

std::span<const UnsupportedFeature> unsupported_values() { return unknown_values; }

}  // namespace lobatto
