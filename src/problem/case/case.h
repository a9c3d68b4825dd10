#pragma once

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

struct MaterialEntry {
  Place place;
  GroupNames groups;                     ///< none: all the cells left
  std::vector<Expression> conductivity;  ///< a scalar, a diagonal, or a square matrix row by row
  int conductivity_rank = 0;             ///< 0, 1 or 2, in that order
  Expression source;
  std::optional<Expression> power;
  Expression reaction;
};

struct Convection {
  Expression coefficient;
  Expression ambient;
};

struct BoundaryEntry {
  Place place;
  GroupNames groups;
  std::optional<Expression> temperature;
  std::optional<Expression> heat_flux;
  std::optional<Expression> power;
  std::optional<Convection> convection;
};

enum class ReportKind { probe, max, min, mean, integral, heat_flow, energy };

struct ReportEntry {
  Place place;
  std::string name;
  ReportKind kind{};
  Located<std::string> field;  ///< for probe, max, min, mean and integral
  GroupNames groups;           ///< none: the whole mesh
  std::vector<double> at;      ///< for probe
};

struct OutputSettings {
  std::vector<Located<std::string>> fields;
  bool matrix = false;
};

/// A case file, checked as far as it can be without its mesh.
struct Case {
  std::string file;
  MeshSource mesh;
  Located<int> degree;
  Located<int> quadrature;
  Parameters parameters;
  Place materials_place;
  std::vector<MaterialEntry> materials;
  Place boundaries_place;  ///< the file's first line, if it has none
  std::vector<BoundaryEntry> boundaries;
  std::optional<Expression> exact;
  SolverSettings solver;
  Place solver_place;
  std::vector<ReportEntry> reports;
  OutputSettings output;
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
