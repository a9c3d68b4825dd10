#include "io/checkpoint/encoding.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "io/output_file.h"

namespace lobatto {

void pack_text(std::string_view text, std::string& bytes) {
  const std::uint64_t size = text.size();
  bytes.append(bytes_of(std::span(&size, 1))).append(text);
}

std::string_view unpack_text(std::string_view& bytes, const std::filesystem::path& file) {
  std::uint64_t size = 0;
  if (bytes.size() >= sizeof size) std::memcpy(&size, bytes.data(), sizeof size);
  if (bytes.size() < sizeof size || size > bytes.size() - sizeof size)
    throw damaged_checkpoint(file, "an entry is cut short");
  const std::string_view text = bytes.substr(sizeof size, size);
  bytes.remove_prefix(sizeof size + size);
  return text;
}

std::string pack_entries(const CheckpointEntries& entries) {
  std::string bytes;
  for (const auto& [name, value] : entries) {
    pack_text(name, bytes);
    pack_text(value, bytes);
  }
  return bytes;
}

CheckpointEntries unpack_entries(std::string_view bytes, const std::filesystem::path& file) {
  CheckpointEntries entries;
  while (!bytes.empty()) {
    const std::string name(unpack_text(bytes, file));
    entries[name] = unpack_text(bytes, file);
  }
  return entries;
}

void flush_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int fault = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (fault != 0 && fault != EINVAL) throw write_error(path, {fault, std::generic_category()});
}

}  // namespace lobatto
