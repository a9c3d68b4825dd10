#include "results/field_files.h"

#include <malloc.h>

#include <algorithm>
#include <utility>

#include "io/vtk/writer.h"
#include "model/sampling/lane_map.h"
#include "model/sampling/own_side.h"

namespace lobatto {
namespace {

vtk::Sampler position_sampler(const Mesh& mesh) {
  return [&mesh](int block, std::span<const Point> points) -> vtk::CellValues {
    return [map = LaneMap(mesh.blocks[block], points)](const LaneCells& cells) mutable {
      map.select(cells);
      return map.positions();
    };
  };
}

std::vector<vtk::ArrayInfo> arrays_of(std::span<const Field> fields) {
  std::vector<vtk::ArrayInfo> arrays;
  for (const Field& field : fields)
    arrays.push_back({vtk::Section::point_data, field.name, vtk::Number::float64, field.components});
  return arrays;
}

const std::string& name_of_whole(const Field& field) { return field.measure ? field.measure->whole_name : field.name; }

/// Evaluates a vector or tensor once for several fields that are it, or measures of it.
class RelatedFields {
 public:
  RelatedFields(std::span<const Field> fields, const NodalValues& solution, int block, std::span<const Point> points)
      : fields_(fields),
        whole_(whole_of(fields.front())),
        sampler_(whole_, solution, block, points),
        measured_(points.size()) {
    for (const Field& field : fields) width_ += field.components;
    columns_.resize(points.size() * width_);
  }

  /// [point][component of any field]
  std::span<const Lanes> operator()(const LaneCells& cells) {
    const std::span<const Lanes> whole = sampler_(cells);
    if (fields_.size() == 1 && !fields_.front().measure) return whole;
    Lanes* column = columns_.data();
    for (const Field& field : fields_) {
      if (field.measure) field.measure->apply(whole, measured_);
      copy_columns(field.measure ? measured_ : whole, field.components, column);
      column += field.components;
    }
    return columns_;
  }

 private:
  void copy_columns(std::span<const Lanes> values, std::size_t components, Lanes* out) const {
    for (std::size_t first = 0; first < values.size(); first += components, out += width_)
      for (std::size_t k = 0; k < components; ++k) out[k] = values[first + k];
  }

  std::span<const Field> fields_;
  Field whole_;
  FieldSampler sampler_;
  std::size_t width_ = 0;
  std::vector<Lanes> measured_, columns_;
};

}  // namespace

FieldFiles::FieldFiles(const Mesh& mesh, const Observables& observables, std::span<const Field> fields)
    : observables_(&observables),
      fields_(fields),
      writer_(std::make_unique<vtk::FieldWriter>(position_sampler(mesh), observables.materials, arrays_of(fields))) {}

FieldFiles::~FieldFiles() = default;

void FieldFiles::prepare(const std::shared_ptr<const Space>& space, double time) {
  const MaterialFormulas* formulas = observables_->formulas.get();
  std::vector<std::vector<int>> regions;
  if (std::ranges::any_of(fields_, &Field::needs_gradient))
    regions = formulas && formulas->any_may_jump()
                  ? formulas->regions(*space->mesh, time)
                  : std::vector(observables_->materials.begin(), observables_->materials.end());
  writer_->prepare(space, std::move(regions));
}

void FieldFiles::begin(const std::filesystem::path& folder, const std::string& name) { writer_->begin(folder, name); }

void FieldFiles::write(const std::filesystem::path& folder, const std::string& name, const Solution& solution) {
#ifdef __GLIBC__
  // Otherwise the fields add to memory that the solver has freed, and set the peak.
  if (!std::exchange(has_written_, true)) malloc_trim(0);
#endif
  prepare(solution.space, solution.time);
  begin(folder, name);
  const NodalValues nodal = solution.nodal();
  for (std::span<const Field> rest = fields_, related; !rest.empty(); rest = rest.subspan(related.size())) {
    const auto is_related = [&](const Field& field) { return name_of_whole(field) == name_of_whole(rest.front()); };
    related = {rest.begin(), std::ranges::find_if_not(rest, is_related)};
    const auto sampler = [&](int block, std::span<const Point> points) -> vtk::CellValues {
      return [fields = std::make_shared<RelatedFields>(related, nodal, block, points)](const LaneCells& cells) {
        return (*fields)(cells);
      };
    };
    writer_->add(related.size(), sampler, !related.front().needs_gradient);
  }
}

bool FieldFiles::is_written() const { return writer_->is_written(); }

std::vector<std::string> FieldFiles::finish() { return writer_->finish(); }

}  // namespace lobatto
