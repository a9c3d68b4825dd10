#include "run/unsupported_features.h"

namespace lobatto {
namespace {

constexpr std::string_view run_in_turn = "Run each physics as a case of its own.";
constexpr std::string_view refine_by_hand = "Raise `degree` or `mesh.refine` until the reports stop changing.";

constexpr UnsupportedFeature unknown_keys[] = {
    {"*", "gravity acceleration", "gravity as a key", "Give each material a `body_force`: its density times g."},
    {"*", "spin rotation angular_velocity centrifugal", "rotation as a key",
     "Give each material the centrifugal load as a `body_force`."},
    {"*", "velocity advection", "heat that a flow carries"},
    {"*", "viscosity", "fluid flow or viscous solids"},
    {"*", "latent_heat melting_point phase_change", "latent heat as a key",
     "Add it to `specific_heat`, as a peak over the range of melting."},
    {"*", "yield yield_stress yield_strength hardening kinematic_hardening plastic plasticity creep",
     "plasticity or creep"},
    {"*", "contacts contact friction contact_force tied tie", "contact or ties between bodies",
     "For a thermal resistance between parts that share their nodes, give those faces a `resistance`."},
    {"*", "stages coupling", "stages or coupled physics", run_in_turn},
    {"*", "sweep", "sweeps", "Run the case once for each value, with --set."},
    {"*", "damping initial_velocity frequencies frequency prestress",
     "the dynamics of solids, beyond their unloaded modes"},
    {"*", "accuracy max_dofs adapt adaptive", "adaptive refinement", refine_by_hand},
    {"*", "thickness area section", "a thickness or a cross-section",
     "Loads and results on a 2D mesh are per unit thickness."},
    {"*", "axisymmetric", "axisymmetric problems", "Mesh the body, or a wedge of it, in 3D."},
    {"*", "units", "units", "Use one consistent set; `mesh.scale` multiplies the coordinates."},
    {"materials", "shear axes orientation", "orthotropic solids or material axes", "`conductivity` may be a matrix."},
    {"boundaries", "moment torque bearing preload rigid", "that kind of load or support",
     "Give a `traction`, which may vary in space."},
    {"boundaries.displacement", "normal tangential", "supports that slide on any face",
     "On a plane, use `symmetry: true`."},
    {"mesh", "size", "meshing", "Mesh the geometry with Gmsh; `refine` halves the cells."},
    {"mesh", "groups", "groups that a case defines", "Define them in the mesh file."},
    {"report", "value", "reports that are derived from others"},
    {"report", "over", "extremes over time", "history.csv has each step's value."},
    {"report", "linearize axes", "linearized stresses or turned components"},
    {"table", "from field", "fields from an earlier run"}};

constexpr UnsupportedFeature unknown_values[] = {
    {"plane", "axisymmetric axisymmetry axisym", "axisymmetric problems", "Mesh the body, or a wedge of it, in 3D."},
    {"physics", "plasticity viscoelasticity acoustics fluid flow stokes navier-stokes", "that physics"},
    {"physics", "thermoelasticity [list]", "coupled physics", run_in_turn},
    {"analysis", "buckling harmonic quasistatic dynamic explicit", "that analysis"},
    {"model", "yeoh saint-venant ogden arruda-boyce", "that material model"},
    {"young poisson expansion", "[list]", "orthotropic solids"},
    {"", "plastic_strain contact_pressure tresca velocity", "that field"}};

}  // namespace

std::span<const UnsupportedFeature> unsupported_keys() { return unknown_keys; }

std::span<const UnsupportedFeature> unsupported_values() { return unknown_values; }

}  // namespace lobatto
