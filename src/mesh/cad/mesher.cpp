#include "mesh/cad/mesher.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/log.h"
#include "base/wording.h"
#include "mesh/cad/draft.h"
#include "mesh/cad/order.h"
#include "mesh/geometry/vectors.h"
#include "mesh/read/findings.h"

namespace lobatto::cad {
namespace {

using Spots = std::vector<Draft::Spot>;

/// A cell whose Jacobian varies by more than the inverse of this is worth the optimiser's time.
constexpr double poor_share = 0.05;

/// One thread, since the mesh depends on their timing. The rest undoes what a script may have set for its own output.
constexpr const char* fixed_settings = R"(General.NumThreads = 1;
General.AbortOnError = 0;
General.Terminal = 1;
General.Verbosity = 4;
Mesh.MaxNumThreads1D = 1;
Mesh.MaxNumThreads2D = 1;
Mesh.MaxNumThreads3D = 1;
Mesh.Format = 1;
Mesh.MshFileVersion = 4.1;
Mesh.Binary = 1;
Mesh.SaveParametric = 0;
Mesh.PartitionSplitMeshFiles = 0;
Mesh.ElementOrder = 1;
Mesh.SecondOrderIncomplete = 0;
Mesh.HighOrderOptimize = 0;
Mesh.HighOrderNumLayers = 2;
Mesh.HighOrderIterMax = 30;
Mesh.HighOrderPassMax = 10;
Mesh.HighOrderThresholdMax = 10;
)";

/// Gmsh's own curves have a noisy curvature, which takes minutes to integrate to the usual precision.
constexpr std::string_view curvature_settings = R"(
Mesh.MeshSizeFromCurvature = Ceil((Mesh.MeshSizeFromCurvature < 0 ? {} : Mesh.MeshSizeFromCurvature) * {});
Mesh.LcIntegrationPrecision = Max(Mesh.LcIntegrationPrecision, Mesh.MeshSizeFromCurvature > 0 ? 1e-5 : 0);
)";

/// Such cells are at the tip of a cone, or in a sliver of a face, where smaller ones do no better.
bool are_tiny(const Spots& spots, const Draft& draft) {
  const BoundingBox box = bounding_box(draft.cells());
  const double tiny = 3e-3 * length_of(difference(box.upper, box.lower));
  return std::ranges::all_of(spots, [&](const Draft::Spot& spot) { return spot.size < tiny; });
}

class Mesher {
 public:
  Mesher(GmshProcess& gmsh, const Model& model, const MeshSource& source, const Meshing& meshing)
      : gmsh_(&gmsh), model_(&model), source_(&source), meshing_(&meshing), name_(source.file.string()) {}

  CurvedMesh make() {
    if (model_->own_order > highest_readable_order)
      throw input_error({name_}, fmt::format("the script asks for cells of order {}", model_->own_order),
                        fmt::format("Ask for at most {}, or leave the order out.", highest_readable_order));
    set_sizes();
    mesh_straight();
    if (model_->own_order == 1 || (model_->own_order == 0 && needs_straight_cells(*meshing_))) {
      refine_in_gmsh(save(), 1, std::numbers::pi);
      return finished(save());
    }
    const std::filesystem::path straight = save_only();
    for (int round = 0;; ++round) {
      Draft quadratic = at_order(2);
      if (round == 0 && quadratic.greatest_turn() < 1e-9)
        return model_->own_order == 0 ? CurvedMesh{straight, 0, log_} : finished(at_order(model_->own_order));
      Spots invalid = optimised(quadratic);
      if (invalid.empty() || (source_->refine == 0 && are_tiny(invalid, quadratic))) {
        Draft curved = refined_and_curved(quadratic);
        invalid = curved.distorted(0);
        if (invalid.empty() || (are_tiny(invalid, curved) && straightened(curved, invalid))) return finished(curved);
      }
      if (round == 2 || model_->is_meshed) return settle_for_less(invalid);
      mesh_finer_at(invalid);
    }
  }

 private:
  int dimension() const { return model_->body.dimension; }

  int order_at(double turn) const {
    return model_->own_order > 0 ? model_->own_order
                                 : order_for(*meshing_, dimension(), std::ldexp(turn, -source_->refine));
  }

  CurvedMesh finished(const Draft& draft) const { return {draft.file(), refinements_, log_}; }

  void set_sizes() {
    std::string script = fixed_settings;
    if (const std::optional<double> size = meshing_->size) {
      // A script's lengths are those before its own Mesh.ScalingFactor.
      const double in_model = format_of(source_->file) == Format::geo ? *size : *size / model_->to_file_units;
      refuse_too_many_cells(in_model);
      script += fmt::format("Mesh.MeshSizeMax = {} / Mesh.MeshSizeFactor;\n", in_model);
    }
    script += fmt::format(curvature_settings, cells_around_circle, curvature_factor(*meshing_));
    // The curvature has no bound at the tip of a cone. A script may want very small cells, above all in the plane.
    script += format_of(source_->file) == Format::geo
                  ? "Mesh.MeshSizeMin = Max(Mesh.MeshSizeMin, 1e-5 * (General.MaxZ - General.MinZ));\n"
                  : "Mesh.MeshSizeMin = Min(Mesh.MeshSizeMax, General.BoundingBoxSize / 10) / 300;\n";
    gmsh_->run(script);
    has_own_fields_ = gmsh_->evaluate({"newf"}).front() > 1;
  }

  /// Gmsh would take hours to run out of memory. The usual cause is a size in metres for a part in millimetres.
  void refuse_too_many_cells(double size) {
    constexpr double most_cells = 2e8, emptiness = 100;
    double cells = model_->measure / std::pow(size, dimension());
    if (model_->measure == 0) {
      std::vector<double> box = gmsh_->evaluate(
          {"General.MaxX - General.MinX", "General.MaxY - General.MinY", "General.MaxZ - General.MinZ"});
      std::ranges::sort(box, std::greater());
      cells = 1 / emptiness;
      for (int axis = 0; axis < dimension(); ++axis) cells *= box[axis] / size;
    }
    cells *= std::array{1.0, 2.3, 4.7}.at(dimension() - 1);
    if (cells > most_cells)
      throw input_error(
          source_->place,
          fmt::format("a mesh.size of {:g} would make some {:.0e} cells", meshing_->size.value_or(0), cells),
          fmt::format("It is in the file's own units{}, before mesh.scale. For so fine a mesh, use a "
                      "larger size and mesh.refine.",
                      model_->unit ? ", which are " + model_->unit->name : ""));
  }

  bool has_cells_already() {
    const char* count = dimension() == 3 ? "Mesh.NbTetrahedra + Mesh.NbHexahedra + Mesh.NbPrisms + Mesh.NbPyramids"
                                         : "Mesh.NbTriangles + Mesh.NbQuadrangles";
    return model_->is_meshed && gmsh_->evaluate({count}).front() > 0;
  }

  void mesh_straight() {
    if (has_cells_already()) return;
    GmshProcess::Reply reply = gmsh_->attempt(fmt::format("Mesh {};", dimension()));
    // Facets of two walls that are close together may cut each other.
    for (int again = 0; again < 2 && reply.error && dimension() == 3 && !model_->is_meshed; ++again) {
      const GmshProcess::Reply finer = gmsh_->attempt(
          fmt::format("Mesh.Algorithm = 1;\nMesh.MeshSizeFromCurvature *= 2;\nDelete Meshes;\nMesh {};", dimension()));
      if (finer.error) continue;
      log::notice(fmt::format("{}: it is meshed more finely, since at first {}", name_, reply.error->cause()));
      reply = finer;
    }
    if (reply.error) throw Error(*reply.error);
    log_ = std::move(reply.log);
  }

  std::filesystem::path save_only() {
    const std::string file = fmt::format("draft{}.msh", ++drafts_);
    gmsh_->run(fmt::format("Save \"{}\";", file));
    return gmsh_->folder() / file;
  }

  /// Gmsh only warns of a solid or a face that it has left empty.
  Draft save() {
    Draft draft(save_only(), name_);
    const auto is_compound = [](const std::string& line) { return line.find("ompound") != std::string::npos; };
    for (const int number : model_->body.numbers.at(dimension()))
      if (draft.cells().dimension != dimension() ||
          (!draft.meshed_entities().contains(number) && std::ranges::none_of(log_, is_compound)))
        throw input_error(
            {name_},
            fmt::format("Gmsh has made no cells in {} {}{}", entity_word(dimension()), number, first_warning()),
            "Check that it is closed and does not cut itself, or try another mesh.size.");
    return draft;
  }

  std::string first_warning() const {
    for (const std::string& line : log_)
      if (const auto warning = gmsh_->message_in(line, "Warning")) return "; it says: " + warning->second;
    return "";
  }

  /// Nodes that Gmsh cannot place are errors to it. What counts is whether the cells are valid.
  Draft at_order(int order) {
    gmsh_->attempt(fmt::format("SetOrder {};", order));
    return save();
  }

  /// Returns the cells that stay invalid.
  Spots optimised(Draft& draft) {
    if (draft.distorted(poor_share).empty()) return {};
    gmsh_->attempt("OptimizeMesh \"HighOrder\";");
    draft = save();
    return draft.distorted(0);
  }

  /// Gmsh puts the new nodes on the geometry, but works on one core.
  void refine_in_gmsh(const Draft& draft, int order, double turn) {
    constexpr double most_nodes = 5e6;
    double nodes = static_cast<double>(local_cell_count(draft.cells())) * std::pow(order, dimension());
    if (draft.cells().blocks.front().shape == Shape::tetrahedron) nodes /= 6;
    for (refinements_ = 0; refinements_ < source_->refine && slope_error(turn, order) > 1e-11; ++refinements_) {
      nodes *= 1 << dimension();
      if (nodes > most_nodes) {
        log::notice(
            fmt::format("{}: Gmsh refines it {}; the finer cells follow those, and come no closer to the geometry",
                        name_, counted(refinements_, "time")));
        break;
      }
      gmsh_->run(R"(lobatto_subdivision = Mesh.SubdivisionAlgorithm;
Mesh.SubdivisionAlgorithm = 0;
RefineMesh;
Mesh.SubdivisionAlgorithm = lobatto_subdivision;)");
      turn /= 2;
    }
  }

  /// In 3D the optimiser takes too long above order 2. The inner edges that it has bent there stay bent.
  Draft refined_and_curved(const Draft& quadratic) {
    const double turn = std::min(quadratic.greatest_turn(), std::numbers::pi / 3);
    const int order = order_at(turn);
    refine_in_gmsh(quadratic, order, turn);
    if (order == 2 && refinements_ == 0) return quadratic;
    Draft curved = at_order(order);
    if (dimension() < 3 || order == 2) optimised(curved);
    return curved;
  }

  /// A field of ours would take the place of a script's own, so such a script is meshed more finely everywhere.
  void mesh_finer_at(const Spots& spots) {
    constexpr std::size_t most_spots = 200;
    std::string script;
    if (has_own_fields_ || spots.size() > most_spots) {
      script = "Mesh.MeshSizeFactor *= 0.7;\n";
    } else {
      for (const Draft::Spot& spot : spots) script += ball_around(spot);
      script += fmt::format("Field[{0}] = Min;\nField[{0}].FieldsList = {{1 : {1}}};\nBackground Field = {0};\n",
                            fields_ + 1, fields_);
      ++fields_;
    }
    gmsh_->run(script + fmt::format("Delete Meshes;\nMesh {};", dimension()));
    refinements_ = 0;
  }

  std::string ball_around(const Draft::Spot& spot) {
    const double size = spot.size / model_->to_file_units;
    std::string script = fmt::format("Field[{}] = Ball;\n", ++fields_);
    const auto set = [&](std::string_view option, double value) {
      script += fmt::format("Field[{}].{} = {};\n", fields_, option, value);
    };
    for (int axis = 0; axis < 3; ++axis)
      set(fmt::format("{}Center", "XYZ"[axis]), spot.centre[axis] / model_->to_file_units);
    set("Radius", 0.6 * size);
    set("VIn", 0.3 * size);
    set("VOut", 1e22);
    return script;
  }

  /// Whether that has made all the cells valid.
  bool straightened(Draft& draft, const Spots& invalid) const {
    draft.straighten_invalid_cells();
    if (!draft.distorted(0).empty()) return false;
    log::notice(
        fmt::format("{}: {} near {} would be tangled, so the mesh is straighter there than the geometry. Do not trust "
                    "a stress or a flux at that place.",
                    name_, counted(std::ssize(invalid), "cell"), point_text(draft.cells(), invalid.front().centre)));
    return true;
  }

  CurvedMesh settle_for_less(const Spots& tangled) {
    Draft draft = at_order(2);
    const Spots invalid = optimised(draft);
    const auto place_of = [&](const Spots& spots) { return point_text(draft.cells(), spots.front().centre); };
    if (!invalid.empty() && !straightened(draft, invalid))
      throw input_error(
          {name_},
          fmt::format("Gmsh's cell at {} is flat or tangled, even if it is straight", place_of(draft.distorted(0))),
          "Mend the geometry there, or try another mesh.size.");
    if (order_at(std::numbers::pi / 6) != 2)
      log::notice(fmt::format("{}: its cells are of order 2, since at a higher one some stay tangled, as at {}", name_,
                              place_of(tangled)));
    return finished(draft);
  }

  GmshProcess* gmsh_;
  const Model* model_;
  const MeshSource* source_;
  const Meshing* meshing_;
  std::string name_;
  std::vector<std::string> log_;
  bool has_own_fields_ = false;
  int fields_ = 0, drafts_ = 0;
  int refinements_ = 0;
};

}  // namespace

CurvedMesh make_curved_mesh(GmshProcess& gmsh, const Model& model, const MeshSource& source, const Meshing& meshing) {
  return Mesher(gmsh, model, source, meshing).make();
}

}  // namespace lobatto::cad
