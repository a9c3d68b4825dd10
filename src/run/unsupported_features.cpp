#include "run/unsupported_features.h"

namespace lobatto {
namespace {

constexpr std::string_view refine_by_hand = "Raise `degree` or `mesh.refine` until the reports stop changing.";

constexpr UnsupportedFeature unknown_keys[] = {
    {"*", "viscosity", "fluid flow or viscous solids"},
    {"*", "yield yield_stress yield_strength hardening kinematic_hardening plastic plasticity creep",
     "plasticity or creep"},
    {"*", "contacts contact friction contact_force tied tie", "contact or ties between bodies",
     "For a thermal resistance between parts that share their nodes, give those faces a `resistance`."},
    {"*", "damping initial_velocity frequencies frequency prestress",
     "the dynamics of solids, beyond their unloaded modes"},
    {"*", "accuracy max_dofs adapt adaptive", "adaptive refinement", refine_by_hand},
    {"*", "thickness area section", "a thickness or a cross-section",
     "Loads and results on a 2D mesh are per unit thickness."},
    {"*", "units", "units", "Use one consistent set; `mesh.scale` multiplies the coordinates."},
    {"boundaries", "preload rigid", "that kind of load or support", "Give a `traction`, which may vary in space."},
    {"mesh", "size", "meshing", "Mesh the geometry with Gmsh; `refine` halves the cells."}};

constexpr UnsupportedFeature unknown_values[] = {
    {"physics", "plasticity viscoelasticity acoustics fluid flow stokes navier-stokes", "that physics"},
    {"analysis", "buckling harmonic quasistatic dynamic explicit", "that analysis"},
    {"model", "yeoh saint-venant ogden arruda-boyce", "that material model"},
    {"", "plastic_strain contact_pressure velocity", "that field"}};

}  // namespace

std::span<const UnsupportedFeature> unsupported_keys() { return unknown_keys; }

std::span<const UnsupportedFeature> unsupported_values() { return unknown_values; }

}  // namespace lobatto
