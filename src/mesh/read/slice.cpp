#include "mesh/read/slice.h"

#include <fmt/core.h>

#include <system_error>

namespace lobatto {

MeshSlice::Elements& MeshSlice::elements_of(int type) {
  for (Elements& list : elements)
    if (list.type == type) return list;
  elements.emplace_back().type = type;
  return elements.back();
}

std::unique_ptr<MappedFile> open_mesh_file(const MeshSource& source, const Communicator& communicator) {
  std::unique_ptr<MappedFile> file;
  communicator.together([&] {
    try {
      file = std::make_unique<MappedFile>(source.file);
    } catch (const std::system_error& failure) {
      throw input_error(
          source.place,
          fmt::format("cannot read the mesh file '{}': {}", source.file.string(), failure.code().message()),
          communicator.is_root() ? "Check its name. In a case file, a path is relative to that file's folder."
                                 : "Each rank reads a slice of it, so put it where all the job's nodes can see it.");
    }
  });
  const auto size = static_cast<std::int64_t>(file->text().size());
  if (communicator.min(size) != communicator.max(size))
    throw input_error(source.place, fmt::format("the ranks see different files at '{}'", source.file.string()),
                      "Each rank reads a slice of it, so give all the job's nodes the same file.");
  return file;
}

}  // namespace lobatto
