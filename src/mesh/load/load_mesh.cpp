#include "mesh/load/load_mesh.h"

#include <fmt/core.h>

#include "base/log.h"
#include "base/petsc.h"
#include "base/phase.h"
#include "base/suggest.h"
#include "mesh/cad/read_geometry.h"
#include "mesh/check/axisymmetry.h"
#include "mesh/generate/box.h"
#include "mesh/plex/distribute.h"
#include "mesh/plex/view.h"
#include "mesh/read/assemble/assemble.h"
#include "mesh/read/exodus/netcdf_file.h"
#include "mesh/read/gmsh/reader.h"
#include "mesh/read/readers.h"
#include "mesh/refine/refine.h"

namespace lobatto {
namespace {

bool is_abaqus(const std::filesystem::path& file, std::string_view bytes) {
  if (bytes.starts_with("$MeshFormat") || foreign::NetcdfFile::is_one(bytes)) return false;
  const std::size_t first = bytes.find_first_not_of(" \t\r\n");
  return (first != std::string_view::npos && bytes[first] == '*') || lower_case(file.extension().string()) == ".inp";
}

/// Nothing for a Gmsh file.
std::optional<MeshSlice> read_foreign_file(const MeshSource& source, const Communicator& communicator) {
  const std::unique_ptr<MappedFile> file = open_mesh_file(source, communicator);
  const std::string_view bytes = file->text();
  const bool is_exodus = foreign::NetcdfFile::is_one(bytes);
  if (!is_exodus && !is_abaqus(source.file, bytes)) return std::nullopt;
  if (source.periodic.value_or(false))
    throw input_error(source.place, "only a Gmsh mesh can be periodic",
                      "Remove mesh.periodic, or use a Gmsh file that has a $Periodic section.");
  return is_exodus ? foreign::read_exodus(source, bytes, communicator) : foreign::read_abaqus(source, communicator);
}

using Review = std::function<void(FileMesh&)>;

FileMesh mesh_in_file(const MeshSource& source, const Communicator& communicator, const KeepApart& keep_apart) {
  if (source.meshing) return cad::read_geometry(source, communicator, keep_apart);
  std::optional<MeshSlice> slice = read_foreign_file(source, communicator);
  return slice ? mesh_from_slices(std::move(*slice), source, communicator, keep_apart)
               : gmsh::read_mesh(source, communicator, keep_apart);
}

FileMesh mesh_of_box(const MeshSource& source, const Communicator& communicator) {
  if (source.periodic.value_or(false))
    throw input_error(source.place, "a box cannot be periodic",
                      "Remove mesh.periodic, or use a Gmsh file that has a $Periodic section.");
  Mesh box = make_box(source, communicator);
  std::vector<Entity> outer_faces = box.groups.back().members;
  return {std::move(box), {}, std::move(outer_faces)};
}

Mesh reviewed_mesh(const MeshSource& source, const Communicator& communicator, const Review& review,
                   const KeepApart& keep_apart) {
  FileMesh read = source.box ? mesh_of_box(source, communicator) : mesh_in_file(source, communicator, keep_apart);
  if (source.axisymmetric) prepare_to_revolve(read.mesh, *source.axisymmetric);
  review(read);
  return std::move(read.mesh);
}

Mesh partitioned_mesh(const MeshSource& source, const Communicator& communicator, const Review& review,
                      const KeepApart& keep_apart) {
  if (!(source.scale >= 1e-30 && source.scale <= 1e30))
    throw input_error(source.place, fmt::format("the mesh's scale is {}", source.scale),
                      "Give a positive number, from 1e-30 to 1e30.");
  if (source.refine < 0 || source.refine > 30)
    throw input_error(source.place, fmt::format("the mesh cannot be refined {} times", source.refine),
                      "Give 0 or a small number: each refinement halves the cells in every direction.");
  Mesh mesh = reviewed_mesh(source, communicator, review, keep_apart);
  if (!source.box || petsc::user_gave("-petscpartitioner_type")) return distribute(std::move(mesh));
  put_partition_boundary_first(mesh);  // each rank has made its own part of a box
  return mesh;
}

}  // namespace

Mesh load_mesh(const MeshSource& source, const Communicator& communicator, const Review& review,
               const KeepApart& keep_apart) {
  const Phase phase("Mesh");
  Mesh mesh = partitioned_mesh(source, communicator, review, keep_apart);
  const int refined_by_gmsh = source.meshing ? source.meshing->result->refinements : 0;
  mesh = refine(std::move(mesh), source.refine - refined_by_gmsh, source.place);
  mesh.is_axisymmetric = source.axisymmetric.has_value();
  plex::view_from_options(mesh);
  return mesh;
}

Mesh load_mesh(const MeshSource& source, const Communicator& communicator) {
  MeshSource completed = source;
  if (!source.meshing && is_geometry(source.file)) completed.meshing = std::make_shared<Meshing>();
  return load_mesh(completed, communicator, [&](const FileMesh& read) {
    require_stated_seams(source, read);
    // Only the calling program knows whether it will give the paired sides conditions.
    if (!source.periodic && !read.findings.paired_sides.empty())
      log::notice(read.mesh.source.file + ": $Periodic is ignored. To honour it, set MeshSource::periodic to true.");
  });
}

std::vector<std::filesystem::path> mesh_files(const MeshSource& source) {
  if (source.box) return {};
  std::vector files{source.file};
  if (source.meshing)
    for (const std::filesystem::path& file : files_included_by(source.file)) files.push_back(file);
  else if (is_abaqus(source.file, open_mesh_file(source, Communicator::self())->text()))
    for (const std::string& file : foreign::abaqus_includes(source)) files.emplace_back(file);
  return files;
}

}  // namespace lobatto
