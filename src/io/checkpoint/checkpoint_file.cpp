#include "io/checkpoint/checkpoint_file.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <numeric>
#include <utility>

#include "base/exchange.h"
#include "io/checkpoint/encoding.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;
using Word = std::uint64_t;

static_assert(std::endian::native == std::endian::little);
constexpr std::string_view signature = "lobatto checkpt\n";
constexpr Word format_version = 1;
constexpr Word widest = 1024;
constexpr std::size_t key_words = 2;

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

/// The sum of the rows' hashes, which is the same however they are shared out. Collective.
Word checksum_of(std::span<const Word> rows, std::size_t row_words, const Communicator& communicator) {
  Word sum = 0;
  for (std::size_t first = 0; first < rows.size(); first += row_words)
    sum += stable_hash(bytes_of(rows.subspan(first, row_words)));
  if (communicator.size() > 1) MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, communicator.handle());
  return sum;
}

void read_at(const fs::path& file, Word position, void* bytes, Word size) {
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(position));
  if (!stream.read(static_cast<char*>(bytes), static_cast<std::streamsize>(size)))
    throw damaged_checkpoint(file, "it is cut short, or cannot be read");
}

/// The preamble and the entries, checked.
std::string read_head(const fs::path& file) {
  Preamble preamble{};
  read_at(file, 0, &preamble, sizeof preamble);
  if (std::string_view(preamble.signature, sizeof preamble.signature) != signature)
    throw damaged_checkpoint(file, "it does not begin as a checkpoint does");
  if (preamble.version != format_version) throw checkpoint_of_another_format(file, preamble.version, format_version);
  std::error_code ignored;
  const Word rest = fs::file_size(file, ignored) - sizeof preamble;
  const Word row_bytes = (key_words + std::min(preamble.width, widest)) * sizeof(Word);
  if (ignored || preamble.width > widest || preamble.entry_bytes > rest ||
      (rest - preamble.entry_bytes) % row_bytes != 0 || (rest - preamble.entry_bytes) / row_bytes != preamble.nodes)
    throw damaged_checkpoint(file, "its size is wrong");
  std::string head(sizeof preamble + preamble.entry_bytes, '\0');
  read_at(file, 0, head.data(), head.size());
  if (checksum_of(preamble, std::string_view(head).substr(sizeof preamble)) != preamble.checksum)
    throw damaged_checkpoint(file, "the checksum of its header is wrong");
  return head;
}

NodeKey key_in(const Word* row) { return {static_cast<std::int64_t>(row[0]), static_cast<std::int64_t>(row[1])}; }

}  // namespace

std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Error damaged_checkpoint(const fs::path& file, std::string_view fault) {
  return input_error({file.string()}, fmt::format("the checkpoint is damaged: {}", fault),
                     "Put back a good copy, or start afresh with --overwrite in place of --restart.");
}

Error checkpoint_of_another_format(const fs::path& file, std::uint64_t found, std::uint64_t known) {
  return input_error({file.string()},
                     fmt::format("the checkpoint has format {}, and this lobatto reads format {}", found, known),
                     "Use the lobatto that wrote it, or start afresh with --overwrite in place of --restart.");
}

bool is_checkpoint_file(const fs::path& file) {
  if (std::error_code absent; !fs::is_regular_file(file, absent)) return false;
  std::string start(signature.size(), '\0');
  return std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)) && start == signature;
}

fs::path draft_of_checkpoint_file(const fs::path& file) { return file.string() + ".partial"; }

void write_checkpoint_file(const fs::path& file, const Communicator& communicator, const CheckpointEntries& entries,
                           std::span<const NodeKey> nodes, int width, std::span<const double> values) {
  const std::size_t row_words = key_words + width;
  std::vector<Word> rows;
  communicator.together([&] { rows.resize(nodes.size() * row_words); });
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    std::memcpy(&rows[node * row_words], &nodes[node], sizeof(NodeKey));
    std::memcpy(&rows[node * row_words + key_words], &values[node * width], width * sizeof(double));
  }
  const std::string head = communicator.is_root() ? pack_entries(entries) : "";
  Preamble preamble{{},
                    format_version,
                    static_cast<Word>(communicator.max<std::int64_t>(std::ssize(head))),
                    static_cast<Word>(communicator.sum<std::int64_t>(std::ssize(nodes))),
                    static_cast<Word>(width),
                    checksum_of(rows, row_words, communicator),
                    0};
  std::copy(signature.begin(), signature.end(), preamble.signature);
  preamble.checksum = checksum_of(preamble, head);
  const Word start = sizeof preamble + preamble.entry_bytes + communicator.offset(std::ssize(rows)) * sizeof(Word);

  const fs::path partial = draft_of_checkpoint_file(file);
  try {
    communicator.together([&] {
      if (communicator.is_root())
        write_file(partial, std::string(bytes_of(std::span<const Preamble>(&preamble, 1))) + head);
    });
    communicator.together([&] {
      OutputFile output(partial, OutputFile::Mode::extend);
      output.write_at(start, bytes_of<Word>(rows));
      output.close();
      flush_to_disk(partial);
    });
    communicator.together([&] {
      if (!communicator.is_root()) return;
      std::error_code fault;
      fs::rename(partial, file, fault);
      if (fault) throw write_error(file, fault);
      flush_to_disk(fs::absolute(file).parent_path());
    });
  } catch (const Error&) {
    if (std::error_code ignored; communicator.is_root()) fs::remove(partial, ignored);
    throw;
  }
}

CheckpointFile::CheckpointFile(fs::path file, const Communicator& communicator)
    : file_(std::move(file)), communicator_(communicator) {
  std::string head;
  communicator.together([&] {
    if (communicator.is_root()) head = read_head(file_);
  });
  communicator.broadcast(head);
  Preamble preamble{};
  std::memcpy(&preamble, head.data(), sizeof preamble);
  entries_ = unpack_entries(std::string_view(head).substr(sizeof preamble), file_);
  width_ = static_cast<int>(preamble.width);
  nodes_ = preamble.nodes;
  nodes_start_ = head.size();
  nodes_checksum_ = preamble.nodes_checksum;
}

const std::string& CheckpointFile::entry(const std::string& name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw damaged_checkpoint(file_, fmt::format("it lacks the entry '{}'", name));
  return found->second;
}

std::vector<Word> CheckpointFile::read_slice() const {
  const std::size_t row_words = key_words + width_;
  const Word share = (nodes_ + communicator_.size() - 1) / communicator_.size();
  const Word first = std::min(nodes_, share * communicator_.rank());
  std::vector<Word> rows;
  communicator_.together([&] {
    rows.resize(std::min(share, nodes_ - first) * row_words);
    if (!rows.empty())
      read_at(file_, nodes_start_ + first * row_words * sizeof(Word), rows.data(), rows.size() * sizeof(Word));
  });
  if (checksum_of(rows, row_words, communicator_) != nodes_checksum_)
    throw damaged_checkpoint(file_, "the checksum of its values is wrong");
  return rows;
}

// Rows and questions meet on the rank that their key hashes to.
std::vector<double> CheckpointFile::values_of(std::span<const NodeKey> nodes) const {
  const std::size_t row_words = key_words + width_;
  const auto home_of = [&](const NodeKey& key) { return home_rank(key.first, communicator_); };
  Mail<Word> mail;
  {
    const std::vector<Word> slice = read_slice();
    for (const Word* row = slice.data(); row != slice.data() + slice.size(); row += row_words) {
      std::vector<Word>& parcel = mail[home_of(key_in(row))];
      parcel.insert(parcel.end(), row, row + row_words);
    }
  }
  const std::vector<Word> rows = deliver(communicator_, std::exchange(mail, {}));
  std::vector<std::pair<NodeKey, const Word*>> index;
  index.reserve(rows.size() / row_words);
  for (std::size_t first = 0; first < rows.size(); first += row_words)
    index.emplace_back(key_in(&rows[first]), rows.data() + first + key_words);
  std::sort(index.begin(), index.end());

  Mail<NodeKey> questions;
  for (const NodeKey& key : nodes) questions[home_of(key)].push_back(key);
  bool is_whole = true;
  for (const auto& [rank, keys] : exchange_mail(communicator_, std::move(questions))) {
    std::vector<Word>& answers = mail[rank];
    for (const NodeKey& key : keys) {
      const auto found = std::partition_point(index.begin(), index.end(), [&](auto& one) { return one.first < key; });
      is_whole = is_whole && found != index.end() && found->first == key;
      if (is_whole) answers.insert(answers.end(), found->second, found->second + width_);
    }
  }
  if (!communicator_.all(is_whole)) throw damaged_checkpoint(file_, "it lacks some of the nodes");

  mail = exchange_mail(communicator_, std::move(mail));
  std::vector<double> values(nodes.size() * width_);
  for (std::size_t node = nodes.size(); node-- > 0;) {
    std::vector<Word>& answers = mail[home_of(nodes[node])];
    for (int k = width_; k-- > 0; answers.pop_back()) values[node * width_ + k] = std::bit_cast<double>(answers.back());
  }
  return values;
}

}  // namespace lobatto
