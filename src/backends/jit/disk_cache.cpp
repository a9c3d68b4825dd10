#include "backends/jit/disk_cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <ctime>
#include <fstream>
#include <utility>

#include "base/error.h"
#include "base/file_contents.h"
#include "base/process.h"
#include "base/suggest.h"
#include "base/text.h"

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

// An entry is the binary and then its checksum; in that order, tools that inspect binaries can read it.
std::optional<std::string> read_entry(const fs::path& folder, const std::string& key) {
  const std::string entry = contents_of(folder / key);
  if (entry.size() < digest_length) return std::nullopt;
  std::string binary = entry.substr(0, entry.size() - digest_length);
  if (!entry.ends_with(checksum(key, binary))) return std::nullopt;
  return binary;
}

bool is_hexadecimal(std::string_view text) { return text.find_first_not_of("0123456789abcdef") == std::string::npos; }

bool is_digest(std::string_view text) { return text.size() == digest_length && is_hexadecimal(text); }

/// Whether DiskCache::store would write an entry under this name before it renames it.
bool is_draft(const std::string& name) {
  const std::vector<std::string> parts = split(name, '.');
  return parts.size() == 3 && is_digest(parts[0]) && is_hexadecimal(parts[1]) && parts[2] == "part";
}

struct CachedFile {
  std::pair<std::time_t, long> last_use;  ///< seconds and nanoseconds
  std::uintmax_t bytes = 0;
  std::string key;
};

}  // namespace

std::uintmax_t cache_size_limit() {
  constexpr const char* variable = "LOBATTO_CACHE_SIZE";
  const std::string_view given = variable_text(variable), text = given.empty() ? "500M" : given;
  double number = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const std::string unit = lower_case(trimmed(text.substr(end - text.data())));
  const double factor = unit == "k" || unit == "kb"   ? 1e3
                        : unit == "m" || unit == "mb" ? 1e6
                        : unit == "g" || unit == "gb" ? 1e9
                                                      : 0;
  // A number without a unit could mean bytes or megabytes, unless it is 0.
  if (!(number >= 0) || (factor == 0 && (number > 0 || !unit.empty())))
    throw input_error({}, fmt::format("{} is {}", variable, in_quotes(text)),
                      "Set it to a size with the unit K, M or G, such as 500M.");
  return static_cast<std::uintmax_t>(std::min(number * factor, 1e18));
}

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

std::optional<std::string> DiskCache::find(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  std::optional<std::string> binary = read_entry(folder_, key);
  // Most file systems are mounted so that reading alone does not keep the time of access up to date.
  const timespec access_time_only[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  if (binary) utimensat(AT_FDCWD, (folder_ / key).c_str(), access_time_only, 0);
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

// It needs no lock: a job that is reading a removed entry reads it whole, and one that misses it compiles it again.
void DiskCache::trim(std::uintmax_t bytes) const {
  constexpr std::time_t day = 86'400;
  std::vector<CachedFile> files;
  std::uintmax_t total = 0;
  std::error_code fault, ignored;
  for (fs::directory_iterator file(folder_, fault), end; !fault && file != end; file.increment(fault)) {
    const std::string name = file->path().filename();
    struct stat status {};
    if (lstat(file->path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    if (is_draft(name) && status.st_mtime < std::time(nullptr) - day) fs::remove(*file, ignored);  // its job was killed
    if (!is_digest(name)) continue;
    files.push_back({std::max(std::pair(status.st_atim.tv_sec, status.st_atim.tv_nsec),
                              std::pair(status.st_mtim.tv_sec, status.st_mtim.tv_nsec)),
                     static_cast<std::uintmax_t>(status.st_size), name});
    total += files.back().bytes;
  }
  std::ranges::sort(files, {}, &CachedFile::last_use);
  for (auto file = files.begin(); file != files.end() && total > bytes; total -= file++->bytes)
    if (read_entry(folder_, file->key)) fs::remove(folder_ / file->key, ignored);
}

}  // namespace lobatto
