#include "io/checkpoint/checkpoint_file.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <random>
#include <utility>

#include "io/checkpoint/encoding.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;
using Word = std::uint64_t;

static_assert(std::endian::native == std::endian::little);
constexpr std::string_view signature = "lobatto checkpt\n";
constexpr Word format_version = 2;  ///< format 1 is the same, but for having no tables
constexpr Word widest = Word{1} << 24;
constexpr std::string_view table_prefix = "table ";

/// What the entry of a table holds: its number of rows, its width and its checksum.
using TableEntry = std::array<Word, 3>;

struct Preamble {
  char signature[16];
  Word version;
  Word entry_bytes;
  Word nodes;
  Word width;
  Word nodes_checksum;
  Word checksum;  ///< of all above, and the entries
};

Word checksum_of(const Preamble& preamble, std::string_view entries) {
  return stable_hash(entries, stable_hash({reinterpret_cast<const char*>(&preamble), offsetof(Preamble, checksum)}));
}

void read_at(const fs::path& file, Word position, void* bytes, Word size) {
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(position));
  if (!stream.read(static_cast<char*>(bytes), static_cast<std::streamsize>(size)))
    throw damaged_checkpoint(file, "it is cut short, or cannot be read");
}

/// The preamble and the entries, checked.
std::string read_head(const fs::path& file, Word file_bytes) {
  Preamble preamble{};
  read_at(file, 0, &preamble, sizeof preamble);
  if (std::string_view(preamble.signature, sizeof preamble.signature) != signature)
    throw damaged_checkpoint(file, "it does not begin as a checkpoint does");
  if (preamble.version < 1 || preamble.version > format_version)
    throw checkpoint_of_another_format(file, preamble.version, format_version);
  if (file_bytes < sizeof preamble || preamble.entry_bytes > file_bytes - sizeof preamble)
    throw damaged_checkpoint(file, "its size is wrong");
  std::string head(sizeof preamble + preamble.entry_bytes, '\0');
  read_at(file, 0, head.data(), head.size());
  if (checksum_of(preamble, std::string_view(head).substr(sizeof preamble)) != preamble.checksum)
    throw damaged_checkpoint(file, "the checksum of its header is wrong");
  return head;
}

TableEntry describe(const KeyedRows& rows, const Communicator& communicator) {
  return {static_cast<Word>(communicator.sum(rows.count())), static_cast<Word>(rows.width()),
          rows.checksum(communicator)};
}

std::string head_of(const CheckpointEntries& entries, const TableEntry& nodes) {
  const std::string packed = pack_entries(entries);
  Preamble preamble{{}, format_version, packed.size(), nodes[0], nodes[1], nodes[2], 0};
  std::copy(signature.begin(), signature.end(), preamble.signature);
  preamble.checksum = checksum_of(preamble, packed);
  return std::string(bytes_of(std::span<const Preamble>(&preamble, 1))) + packed;
}

fs::path draft_with_number(const fs::path& file, Word number) {
  return fmt::format("{}.{:016x}.partial", file.string(), number);
}

/// Each draft has a name of its own, as write_in_parallel asks. Collective.
fs::path new_draft(const fs::path& file, const Communicator& communicator) {
  Word number = 0;
  if (communicator.is_root()) {
    std::random_device random;
    number = std::uniform_int_distribution<Word>()(random);
  }
  communicator.broadcast(number);
  return draft_with_number(file, number);
}

}  // namespace

std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Error damaged_checkpoint(const fs::path& file, std::string_view fault) {
  return input_error({file.string()}, fmt::format("the checkpoint is damaged: {}", fault),
                     "Put back a good copy, or start afresh with --overwrite in place of --restart.");
}

Error checkpoint_of_another_format(const fs::path& file, std::uint64_t found, std::uint64_t newest) {
  return input_error({file.string()},
                     fmt::format("the checkpoint has format {}, and this lobatto reads up to format {}", found, newest),
                     "Use the lobatto that wrote it, or start afresh with --overwrite in place of --restart.");
}

bool is_checkpoint_file(const fs::path& file) {
  if (std::error_code absent; !fs::is_regular_file(file, absent)) return false;
  std::string start(signature.size(), '\0');
  return std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)) && start == signature;
}

std::vector<fs::path> drafts_of_checkpoint_file(const fs::path& file) {
  std::vector<fs::path> drafts;
  for (const fs::path& other : fs::directory_iterator(file.parent_path())) {
    const std::string digits = other.stem().extension();
    Word number = 0;
    if (!digits.empty()) std::from_chars(digits.data() + 1, digits.data() + digits.size(), number, 16);
    // Drafts of format 1 had no number.
    if (other == draft_with_number(file, number) || other == file.string() + ".partial") drafts.push_back(other);
  }
  return drafts;
}

Writers write_checkpoint_file(const fs::path& file, const Communicator& communicator, CheckpointEntries entries,
                              const KeyedRows& nodes, const std::map<std::string, KeyedRows>& tables) {
  std::vector<std::string_view> sections{{}, bytes_of(nodes.words())};
  for (const auto& [name, rows] : tables) {
    entries[std::string(table_prefix) + name] = bytes_of<Word>(describe(rows, communicator));
    sections.push_back(bytes_of(rows.words()));
  }
  const std::string head = head_of(entries, describe(nodes, communicator));
  if (communicator.is_root()) sections.front() = head;

  const fs::path draft = new_draft(file, communicator);
  try {
    const Writers writers = write_in_parallel(draft, communicator, sections);
    on_root(communicator, [&] {
      std::error_code fault;
      fs::rename(draft, file, fault);
      if (fault) throw write_error(file, fault);
      flush_to_disk(fs::absolute(file).parent_path());
    });
    return writers;
  } catch (const Error&) {
    if (std::error_code ignored; communicator.is_root()) fs::remove(draft, ignored);
    throw;
  }
}

CheckpointFile::CheckpointFile(fs::path file, const Communicator& communicator)
    : file_(std::move(file)), communicator_(communicator) {
  std::string head;
  Word file_bytes = 0;
  communicator.together([&] {
    if (!communicator.is_root()) return;
    std::error_code unknown;
    file_bytes = fs::file_size(file_, unknown);
    if (unknown) file_bytes = 0;
    head = read_head(file_, file_bytes);
  });
  communicator.broadcast(head);
  communicator.broadcast(file_bytes);
  Preamble preamble{};
  std::memcpy(&preamble, head.data(), sizeof preamble);
  entries_ = unpack_entries(std::string_view(head).substr(sizeof preamble), file_);
  nodes_ = {preamble.nodes, preamble.width, preamble.nodes_checksum};
  for (const auto& [name, value] : entries_) {
    if (!name.starts_with(table_prefix)) continue;
    TableEntry entry{};
    if (value.size() != sizeof entry) throw damaged_checkpoint(file_, "the entry of a table is not whole");
    std::memcpy(entry.data(), value.data(), sizeof entry);
    tables_[name.substr(table_prefix.size())] = {entry[0], entry[1], entry[2]};
  }
  place_tables(head.size(), file_bytes);
}

/// The nodes come first, then the tables by name, and they must fill the file.
void CheckpointFile::place_tables(Word start, Word file_bytes) {
  const auto place = [&](Table& table) {
    const Word row_bytes = (KeyedRows::key_words + std::min(table.width, widest)) * sizeof(Word);
    if (table.width > widest || table.rows > (file_bytes - start) / row_bytes)
      throw damaged_checkpoint(file_, "its size is wrong");
    table.start = std::exchange(start, start + table.rows * row_bytes);
  };
  place(nodes_);
  for (auto& named : tables_) place(named.second);
  if (start != file_bytes) throw damaged_checkpoint(file_, "its size is wrong");
}

const std::string& CheckpointFile::entry(const std::string& name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw damaged_checkpoint(file_, fmt::format("it lacks the entry '{}'", name));
  return found->second;
}

std::optional<int> CheckpointFile::width(const std::string& table) const {
  const auto found = tables_.find(table);
  if (found == tables_.end()) return std::nullopt;
  return static_cast<int>(found->second.width);
}

std::vector<double> CheckpointFile::look_up(const Table& table, std::span<const RowKey> keys,
                                            std::string_view what) const {
  const Word share = (table.rows + communicator_.size() - 1) / communicator_.size();
  const Word first = std::min(table.rows, share * communicator_.rank());
  KeyedRows slice(0);
  communicator_.together([&] {
    slice = KeyedRows(static_cast<int>(table.width), std::min(share, table.rows - first));
    if (slice.count() > 0)
      read_at(file_, table.start + first * (KeyedRows::key_words + table.width) * sizeof(Word), slice.words().data(),
              slice.words().size_bytes());
  });
  if (slice.checksum(communicator_) != table.checksum)
    throw damaged_checkpoint(file_, "the checksum of its values is wrong");
  std::optional<std::vector<double>> values = std::move(slice).look_up(keys, communicator_);
  if (!values) throw damaged_checkpoint(file_, fmt::format("it lacks some of the {}, or has some twice", what));
  return std::move(*values);
}

std::vector<double> CheckpointFile::values_of(std::span<const RowKey> nodes) const {
  return look_up(nodes_, nodes, "nodes");
}

std::vector<double> CheckpointFile::values_of(const std::string& table, std::span<const RowKey> keys) const {
  return look_up(tables_.at(table), keys, fmt::format("rows of '{}'", table));
}

}  // namespace lobatto
