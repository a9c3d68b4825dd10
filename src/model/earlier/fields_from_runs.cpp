#include "model/earlier/fields_from_runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/phase.h"
#include "base/text.h"
#include "mesh/geometry/vectors.h"
#include "model/earlier/earlier_run.h"
#include "model/earlier/transfer.h"
#include "model/given/solved_field.h"
#include "model/sampling/describe.h"
#include "model/sampling/named_groups.h"
#include "space/set_up_cache.h"

namespace lobatto {
namespace {

const std::shared_ptr<GivenField>& slot_of(const Value& entry) { return entry.expression().given_fields().front(); }

/// The nodes at which a case needs one field. A material needs it only in its cells, and a condition only on its faces.
class NeededNodes {
 public:
  NeededNodes(const Mesh& mesh, int degree) : mesh_(&mesh), degree_(degree) {}

  AtCellNodes<char> of(const std::shared_ptr<GivenField>& slot, const Value& document) const {
    const auto uses_it = [&](const Value& value) {
      return std::ranges::any_of(entries_from_runs(value), [&](const Value* entry) { return slot_of(*entry) == slot; });
    };
    for (const Value& member : document.children)
      if (member.key != "materials" && member.key != "boundaries" && uses_it(member)) return everywhere(1);

    const std::span<const Value> materials = entries_of(document, "materials");
    const bool fills_the_rest =
        std::ranges::any_of(materials, [&](const Value& entry) { return !entry.find("groups") && uses_it(entry); });
    AtCellNodes<char> needed = everywhere(fills_the_rest ? 1 : 0);
    for (const Value& entry : materials)
      for (const Group* group :
           named_groups(*mesh_, names_of(entry.find("groups")), mesh_->dimension, mesh_->dimension))
        mark(*group, uses_it(entry) ? 1 : 0, needed);
    for (const Value& entry : entries_of(document, "boundaries"))
      if (uses_it(entry))
        for (const Group* group : boundary_groups(*mesh_, names_of(&entry["groups"]))) mark(*group, 1, needed);
    return needed;
  }

 private:
  AtCellNodes<char> everywhere(char value) const {
    AtCellNodes<char> marks;
    for (const CellBlock& block : mesh_->blocks)
      marks.emplace_back(block.count * lagrange_element(block.shape, degree_).nodes().size(), value);
    return marks;
  }

  void mark(const Group& group, char value, AtCellNodes<char>& marks) const {
    std::vector<const Element*> elements;
    for (const CellBlock& block : mesh_->blocks) elements.push_back(&lagrange_element(block.shape, degree_));
    for (const auto [block, cell, index] : group.members)
      for (const int node : elements[block]->closure(group.dimension, index))
        marks[block][cell * elements[block]->nodes().size() + node] = value;
  }

  const Mesh* mesh_;
  int degree_;
};

/// The earlier run's degree, unless that is far more than this run's quadrature could see.
int degree_of_transfer(const Mesh& mesh, int own, int earlier) {
  int degree = std::clamp(earlier, own, own + 2);
  for (const CellBlock& block : mesh.blocks) degree = std::min(degree, max_degree(block.shape));
  return degree;
}

/// Whether the field is that of a section, and must be revolved.
bool must_revolve(const Value& entry, const FieldOfRun& found, const Mesh& earlier, const Mesh& mesh) {
  if (earlier.dimension == mesh.dimension) return false;
  if (!found.is_axisymmetric || mesh.dimension != 3)
    throw input_error(entry.place,
                      fmt::format("the run in '{}' is {}D, and this mesh is {}D", entry["from"].text, earlier.dimension,
                                  mesh.dimension),
                      "Give a run of the same dimension. Only an axisymmetric one can give its field to a 3D mesh.");
  if (found.has_direction)
    throw input_error(entry.place,
                      fmt::format("{} of an axisymmetric run is a component along other axes than this mesh's",
                                  in_quotes(entry["field"].text)),
                      "Take a field without a direction, such as the temperature; or solve the earlier case in 3D.");
  return true;
}

void review(const TransferredField& field, const Value& entry, const Mesh& earlier, const Mesh& mesh, bool revolves) {
  const BoundingBox box = bounding_box(earlier);
  if (field.strays > 0)
    throw input_error(
        entry.place,
        fmt::format("{} is needed at {}, which is outside the mesh of the run in '{}'", entry.expression().key(),
                    describe_point(mesh, field.stray), entry["from"].text),
        fmt::format("That mesh lies between {} and {}{}. Check `mesh.scale` in both cases, or give the field only to "
                    "the groups that it covers.",
                    describe_point(mesh, box.lower), describe_point(mesh, box.upper),
                    revolves ? ", and is revolved about the y axis" : ""));
  if (field.gap > 1e-5 * length_of(difference(box.upper, box.lower)))
    log::notice(
        fmt::format("{}:{}: this mesh reaches up to {:.2g} beyond that of '{}', where {} takes the nearest value",
                    entry.place.file, entry.place.line, field.gap, entry["from"].text, entry.expression().key()));
}

Solution read_and_transfer(const Value& entry, const Case& input, const Mesh& mesh) {
  const Phase phase("FieldTransfer");
  const Communicator& communicator = mesh.communicator;
  FieldOfRun found;
  communicator.together([&] { found = find_field_of_run(entry); });
  StoredField stored(vtk::read_cells(found.index, found.array, found.scalar, communicator), communicator);
  const bool revolves = must_revolve(entry, found, stored.mesh(), mesh);
  const int degree = degree_of_transfer(mesh, input.degree.value, stored.degree());
  // The sides of a crack need have no vertex in common, at which a jump would show.
  const bool may_jump = input.mesh.seams == Seams::apart || communicator.any(!mesh.periodic.empty()) || stored.jumps();
  TransferredField field = transfer(stored, mesh, NeededNodes(mesh, degree).of(slot_of(entry), input.document),
                                    {.degree = degree, .revolves = revolves, .may_jump = may_jump});
  review(field, entry, stored.mesh(), mesh, revolves);
  log::line("field", fmt::format("{} from {}{}: {:.6g} to {:.6g}", entry["field"].text, found.index_file.string(),
                                 revolves ? ", revolved about the y axis" : "", field.least, field.most));
  return std::move(field.solution);
}

/// The points of a sweep share one transfer.
std::shared_ptr<const FieldValues> values_of(const Value& entry, const Case& input, const Mesh& mesh) {
  constexpr int degree_with_nodes_in_all_entities = 4;
  const std::string &folder = entry["from"].text, &name = entry["field"].text;
  const AtCellNodes<char> uses =
      SetUpCache::of(mesh) != nullptr
          ? NeededNodes(mesh, degree_with_nodes_in_all_entities).of(slot_of(entry), input.document)
          : AtCellNodes<char>();
  return std::make_shared<SolvedField>(
      Field{name}, cached(mesh, CacheKey("field from a run", folder, name, input.degree.value, uses),
                          SetUpCache::Making::together, [&] { return read_and_transfer(entry, input, mesh); }));
}

}  // namespace

FieldsFromRuns::FieldsFromRuns(const Case& input, const Mesh& mesh) {
  std::vector<std::shared_ptr<const FieldValues>> values;
  for (const Value* entry : entries_from_runs(input.document)) {
    if (std::ranges::count(slots_, slot_of(*entry)) > 0) continue;
    slots_.push_back(slot_of(*entry));
    values.push_back(values_of(*entry, input, mesh));
  }
  for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i]->values = values[i];
}

FieldsFromRuns::~FieldsFromRuns() {
  for (const std::shared_ptr<GivenField>& slot : slots_) slot->values = nullptr;
}

}  // namespace lobatto
