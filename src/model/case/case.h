#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "input/schema.h"
#include "input/values.h"
#include "mesh/mesh_source.h"
#include "solvers/settings.h"

namespace lobatto {

class HeatCoupling;
struct Physics;

/// Physical names or numbers, as the case spells them.
using GroupNames = std::vector<Located<std::string>>;

enum class Analysis { steady, transient, modal, fit, quasistatic, buckling, harmonic };

inline constexpr std::array all_analyses{Analysis::steady,      Analysis::transient, Analysis::modal,   Analysis::fit,
                                         Analysis::quasistatic, Analysis::buckling,  Analysis::harmonic};

/// As a case spells it.
inline const char* name_of(Analysis analysis) {
  return std::array{"steady", "transient", "modal", "fit", "quasistatic", "buckling", "harmonic"}.at(
      static_cast<std::size_t>(analysis));
}

/// What every entry of `materials` and `boundaries` has. Each physics adds its own keys.
struct GroupEntry {
  Place place;
  GroupNames groups;  ///< a material with no groups takes all the remaining cells
};

inline GroupEntry group_entry_of(const Value& entry) { return {entry.place, names_of(entry.find("groups"))}; }

/// Where an entry's points come from, and how they are placed in the mesh.
struct PointSource {
  Place place;
  std::filesystem::path file;  ///< absolute; empty if the entry gives its own points
  double scale = 1;
  bool skips_outside = false;
};

struct TimeSettings {
  Place place;
  double end = 0;
  std::optional<double> step, tolerance, max_step;  ///< either `step` or `tolerance` is set
  std::optional<Expression> initial;                ///< if it is a scalar
  std::vector<double> stops;                        ///< as the case lists them
};

struct CheckpointSettings {
  std::optional<int> every;
  std::optional<double> minutes;
};

/// How the errors of the reports are estimated.
enum class Estimation {
  automatic,  ///< thorough if the case is small, else quick
  quick,      ///< from the solution itself
  thorough,   ///< by solving again, more finely
  none
};

struct AccuracySettings {
  Place place;
  std::optional<double> wanted;  ///< the relative error to adapt to
  std::optional<std::int64_t> max_dofs;
  Estimation estimation = Estimation::automatic;
  bool chooses_degree = false;  ///< the case names none
};

enum class ReportKind {
  probe,
  max,
  min,
  mean,
  integral,
  energy,
  value,      ///< derived from other reports
  of_physics  ///< a report that the physics declares and evaluates, such as a flow through a boundary
};

struct ReportEntry {
  Place place;
  std::string name;
  ReportKind kind{};
  Located<std::string> field;  ///< for probe, max, min, mean and integral
  GroupNames groups;           ///< none: the whole mesh
  std::vector<double> at;      ///< for probe
  Value keys = {};             ///< the entry as it is in the document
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

/// A case file, checked as far as it can be without its mesh. The members are the keys that all physics share; each
/// physics reads its own from `document`.
struct Case {
  std::string file;
  Value document;              ///< validated, with every default filled in
  std::string completed_text;  ///< the document as YAML; it repeats the run from any folder

  Study study;
  const Physics* physics = nullptr;
  Place physics_place;
  Analysis analysis = Analysis::steady;
  bool has_steps = false;  ///< the run is a series of time or load steps, and so can have a checkpoint

  MeshSource mesh;
  Located<int> degree;
  Located<int> quadrature;
  AccuracySettings accuracy;
  Parameters parameters;
  Place materials_place;
  Place boundaries_place;      ///< the file's first line, if the case has no `boundaries`
  GroupNames boundary_groups;  ///< the groups of all entries of `boundaries`
  TimeSettings time;
  int load_steps = 1;
  Located<int> mode_count;
  VectorExpression exact;
  SolverSettings solver;
  Place solver_place;
  std::vector<ReportEntry> reports;
  OutputSettings output;
  CheckpointSettings checkpoint;
  HeatCoupling* coupling = nullptr;  ///< only in the heat part of a coupled case

  /// Every file that the case names, other than the mesh.
  std::vector<Located<std::filesystem::path>> point_files;
  /// For each of x, y and z, the first expression of the case that uses it, if any does.
  std::array<std::optional<Expression>, 3> first_with_coordinate;

  bool has_report(ReportKind kind) const {
    return std::any_of(reports.begin(), reports.end(), [&](const ReportEntry& entry) { return entry.kind == kind; });
  }
};

}  // namespace lobatto
