#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mesh/mesh_source.h"
#include "problem/case/expression.h"
#include "solvers/settings.h"

namespace lobatto {

template <class T>
struct Located {
  T value{};
  Place place;
};

/// Physical names or numbers, as the case spells them.
using GroupNames = std::vector<Located<std::string>>;

enum class Physics { heat, elasticity, hyperelasticity, maxwell };
enum class Analysis { steady, transient, modal, fit };
enum class Plane { stress, strain };
enum class StrainEnergy { neo_hookean, mooney_rivlin };

/// The components of a vector, as many as the case gives; none if the key is absent.
using VectorExpression = std::vector<Expression>;

/// What the study needs is there; the rest may be absent, or 0.
struct MaterialEntry {
  Place place;
  GroupNames groups;                     ///< none: all the cells left
  std::vector<Expression> conductivity;  ///< a scalar, a diagonal, or a square matrix row by row
  int conductivity_rank = 0;             ///< 0, 1 or 2, in that order
  Expression source;
  std::optional<Expression> power;
  Expression reaction;
  std::optional<Expression> density;
  std::optional<Expression> specific_heat;

  StrainEnergy model = StrainEnergy::neo_hookean;  ///< decides between the next two lines
  Expression young, poisson;
  Expression c10, c01, bulk;
  VectorExpression body_force;
  Expression expansion, temperature, reference_temperature;

  Expression permeability, permittivity;
  VectorExpression current_density;
};

struct Convection {
  Expression coefficient;
  Expression ambient;
};

struct Radiation {
  Expression emissivity;
  Expression ambient;
};

struct FixedDisplacement {
  Place place;
  std::array<std::optional<Expression>, 3> components;
  int listed = 0;        ///< the length of its list, which must be the mesh's dimension; else 0
  bool for_all = false;  ///< one value stands for all three, whether the mesh has them or not
};

struct BoundaryEntry {
  Place place;
  GroupNames groups;
  std::optional<Expression> temperature;
  std::optional<Expression> heat_flux;
  std::optional<Expression> power;
  std::optional<Convection> convection;
  std::optional<Radiation> radiation;
  std::optional<Expression> resistance;

  std::optional<FixedDisplacement> displacement;
  bool symmetry = false;
  VectorExpression traction, force;
  std::optional<Expression> pressure, spring;

  VectorExpression tangential;
};

/// What entries of `points`, samples and `fit` share.
struct PointSource {
  Place place;
  std::filesystem::path file;  ///< absolute; empty if the entry gives its own points
  double scale = 1;
  bool skips_outside = false;
};

/// Beside a file, a value here stands for a column that the file lacks.
struct PointsEntry {
  PointSource source;
  VectorExpression at, force;
  std::optional<Expression> power, conductance, ambient, stiffness, mass;
};

struct FitSettings {
  PointSource source;
  Located<std::string> column;
  double smoothing = 0;
};

struct TimeSettings {
  Place place;
  double end = 0;
  std::optional<double> step, tolerance, max_step;  ///< one of the first two is there
  std::optional<Expression> initial;
  std::vector<double> stops;  ///< as the case lists them
};

struct CheckpointSettings {
  std::optional<int> every;
  std::optional<double> minutes;
};

enum class ReportKind { probe, max, min, mean, integral, heat_flow, reaction, moment, energy };

struct ReportEntry {
  Place place;
  std::string name;
  ReportKind kind{};
  Located<std::string> field;  ///< for probe, max, min, mean and integral
  GroupNames groups;           ///< none: the whole mesh
  std::vector<double> at;      ///< for probe; for moment, `about`
};

struct SamplesEntry {
  std::string name;
  PointSource source;
  std::vector<double> from, to;
  int count = 0;
};

struct OutputSettings {
  std::vector<Located<std::string>> fields;
  bool matrix = false;
  int every = 1;
  std::vector<SamplesEntry> samples = {};
};

/// A case file, checked as far as it can be without its mesh.
struct Case {
  std::string file;
  Physics physics = Physics::heat;
  Analysis analysis = Analysis::steady;
  Place physics_place;
  MeshSource mesh;
  Located<int> degree;
  Located<int> quadrature;
  Parameters parameters;
  std::optional<Located<Plane>> plane;
  double stefan_boltzmann = 0;
  std::optional<double> absolute_zero;
  Place materials_place;
  std::vector<MaterialEntry> materials;
  Place boundaries_place;  ///< the file's first line, if it has none
  std::vector<BoundaryEntry> boundaries;
  std::vector<PointsEntry> points;
  TimeSettings time;
  Located<int> mode_count;
  FitSettings fit;
  VectorExpression exact;
  SolverSettings solver;
  Place solver_place;
  std::optional<Expression> first_guess;  ///< `solver.initial`
  int load_steps = 1;
  std::vector<ReportEntry> reports;
  OutputSettings output;
  CheckpointSettings checkpoint;
  std::array<std::optional<Expression>, 3>
      first_with_coordinate;   ///< an expression that uses x, one with y, one with z
  std::string completed_text;  ///< the YAML with every default filled in; it repeats the run from any folder
};

/// Reads a case on rank 0 and applies the `--set a.b=VALUE` overrides. Collective; so are its errors.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
               const Communicator& communicator);

/// The JSON Schema of a case file.
std::string case_json_schema();

/// The reference page on case files, in Markdown.
std::string case_reference();

}  // namespace lobatto
