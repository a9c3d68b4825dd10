#include "support/files.h"

#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

#include "base/communicator.h"

namespace lobatto::test {

std::filesystem::path source_folder() { return LOBATTO_SOURCE_DIR; }

std::filesystem::path shared_meshes() {
  const char* chosen = std::getenv("LOBATTO_SHARED_MESHES");
  return chosen ? std::filesystem::path(chosen) : source_folder().parent_path() / "shared" / "meshes";
}

ScratchFolder::ScratchFolder() {
  const auto world = Communicator::world();
  std::string name = std::filesystem::temp_directory_path() / "lobatto-test-XXXXXX";
  if (world.is_root() && !mkdtemp(name.data())) throw std::runtime_error("cannot create " + name);
  world.broadcast(name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  const auto world = Communicator::world();
  world.barrier();
  std::error_code ignored;
  if (world.is_root()) std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view contents) const {
  const auto world = Communicator::world();
  world.barrier();
  if (world.is_root()) std::ofstream(path_ / name, std::ios::binary) << contents;
  world.barrier();
  return path_ / name;
}

}  // namespace lobatto::test
