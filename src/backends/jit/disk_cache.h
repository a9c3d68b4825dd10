#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lobatto {

/// 32 hexadecimal digits that stand for `bytes`.
std::string digest(std::string_view bytes);

/// Tells one compiler, with its options, from another. The file's size and date stand for its version, so that a warm
/// cache starts no process.
std::string identity_of(const std::filesystem::path& compiler, const std::vector<std::string>& options);

/// The bytes that the cache may take, from $LOBATTO_CACHE_SIZE. Throws an input Error if that is no size.
std::uintmax_t cache_size_limit();

/// Binaries by key, in a folder that any number of threads and jobs may share.
class DiskCache {
 public:
  /// In $LOBATTO_CACHE_DIR, or else in the user's cache folder.
  DiskCache();

  /// Empty if the user has no home.
  const std::filesystem::path& folder() const { return folder_; }

  /// Nothing if the entry is absent or damaged. It counts as a use of the entry.
  std::optional<std::string> find(const std::string& key) const;

  /// The entry appears whole or not at all. Returns false if it could not be written.
  bool store(const std::string& key, const std::string& binary) const;

  /// Removes the entries that were used longest ago, until the rest fit in `bytes`. It takes only those whose key is a
  /// digest and whose checksum is right, since any other file may be the user's.
  void trim(std::uintmax_t bytes) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace lobatto
