#include "io/vtk/writer.h"

#include <algorithm>
#include <utility>

#include "io/vtk/mesh_arrays.h"
#include "mesh/geometry/geometry.h"

namespace lobatto::vtk {

FieldWriter::FieldWriter(Sampler positions, std::span<const std::vector<int>> materials, std::vector<ArrayInfo> fields)
    : positions_(std::move(positions)), materials_(materials), arrays_(mesh_arrays()) {
  arrays_.insert(arrays_.end(), fields.begin(), fields.end());
}

void FieldWriter::drop_files() {
  background_.abandon();
  file_.reset();
}

void FieldWriter::prepare(const std::shared_ptr<const Space>& space, std::vector<std::vector<int>> regions) {
  const Mesh& mesh = *space->mesh;
  if (mesh.communicator.all(space == space_ && regions == regions_)) return;
  drop_files();
  points_.reset();
  if (std::exchange(space_, space) != space) {
    int order = space->degree;
    for (const CellBlock& block : mesh.blocks) order = std::max(order, block.order);
    richer_ = order > space->degree ? std::make_shared<const Space>(make_space(mesh, order)) : space;
  }
  regions_ = std::move(regions);
  const bool is_periodic = mesh.communicator.any(!mesh.periodic.empty());
  numbered_ = background_.add([this, is_periodic] { points_.emplace(*richer_, regions_, is_periodic); });
}

void FieldWriter::begin(const std::filesystem::path& folder, const std::string& name) {
  if (file_ && index_file_ == folder / (name + ".pvtu")) return;
  if (file_) drop_files();
  index_file_ = folder / (name + ".pvtu");
  next_array_ = mesh_arrays().size();
  file_.emplace(folder, name, local_cell_count(*space_->mesh), arrays_, communicator());
  background_.add([this, numbered = numbered_] {
    numbered.get();
    file_->open(points_->count());
    if (points_->count() > 0) append_mesh_arrays(file_->piece(), *points_, positions_, materials_);
  });
}

void FieldWriter::add(std::size_t count, const Sampler& sampler, bool are_continuous) {
  const std::span<const ArrayInfo> arrays =
      std::span(arrays_).subspan(std::exchange(next_array_, next_array_ + count), count);
  int components = 0;
  for (const ArrayInfo& array : arrays) components += array.components;
  const auto values = std::make_shared<PointValues>();
  communicator().together([&] {
    numbered_.get();
    PointSampler at_points(*points_, sampler, components);
    *values = are_continuous ? at_points.sample() : at_points.sum();
  });
  if (!are_continuous) add_neighbours(*points_, *values);
  if (points_->count() == 0) return;
  background_.add([this, arrays, values] {
    std::size_t column = 0;
    for (const ArrayInfo& array : arrays) {
      file_->piece().append(points_->count(), [&](std::int64_t begin, std::int64_t end, void* tuples) {
        values->copy(begin, end, column, array.components, static_cast<double*>(tuples));
      });
      column += array.components;
    }
  });
}

bool FieldWriter::is_written() const { return communicator().all(background_.is_idle()); }

std::vector<std::string> FieldWriter::finish() {
  communicator().together([&] { background_.finish(); });
  std::vector<std::string> files = file_->close();
  file_.reset();
  on_root(communicator(), [&] {
    write_file(index_file_, index_text(arrays_, files));
    files.push_back(index_file_.filename());
  });
  return files;
}

}  // namespace lobatto::vtk
