#include "backends/jit/disk_cache.h"

#include <fmt/core.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <cstdint>
#include <fstream>

#include "base/file_contents.h"
#include "base/process.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_length = 32;

fs::path chosen_folder() {
  if (fs::path chosen = variable_text("LOBATTO_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const fs::path caches = variable_text("XDG_CACHE_HOME"); caches.is_absolute()) return caches / "lobatto";
  if (const fs::path home = variable_text("HOME"); !home.empty()) return home / ".cache" / "lobatto";
  return {};
}

/// It covers the key, so that an entry under another's name counts as damaged.
std::string checksum(const std::string& key, const std::string& binary) { return digest(key + binary); }

}  // namespace

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string identity_of(const fs::path& compiler, const std::vector<std::string>& options) {
  struct stat file {};
  stat(compiler.c_str(), &file);
  std::string identity = fmt::format("{} {} {}", compiler.string(), file.st_size, file.st_mtime);
  for (const std::string& option : options) identity.append(" ").append(option);
  return identity;
}

DiskCache::DiskCache() : folder_(chosen_folder()) {}

// An entry is the binary and then its checksum; in that order, tools that inspect binaries can read it.
std::optional<std::string> DiskCache::find(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  const std::string entry = contents_of(folder_ / key);
  if (entry.size() < digest_length) return std::nullopt;
  std::string binary = entry.substr(0, entry.size() - digest_length);
  if (!entry.ends_with(checksum(key, binary))) return std::nullopt;
  return binary;
}

bool DiskCache::store(const std::string& key, const std::string& binary) const {
  std::uint64_t writer = 0;  // process numbers repeat between the nodes that share a folder
  if (folder_.empty() || getrandom(&writer, sizeof writer, 0) < 0) return false;
  std::error_code error;
  fs::create_directories(folder_, error);
  const fs::path draft = folder_ / fmt::format("{}.{:x}.part", key, writer);
  std::ofstream file(draft, std::ios::binary);
  file << binary << checksum(key, binary);
  file.close();
  if (file) fs::rename(draft, folder_ / key, error);
  if (file && !error) return true;
  fs::remove(draft, error);
  return false;
}

}  // namespace lobatto
