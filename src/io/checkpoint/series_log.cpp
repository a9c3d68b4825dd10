#include "io/checkpoint/series_log.h"

#include <cstring>

#include "base/file_contents.h"
#include "io/checkpoint/encoding.h"
#include "io/output_file.h"

namespace lobatto {

std::string SeriesLog::append(const CheckpointEntries& additions) {
  const std::string record = pack_entries(additions);
  std::string bytes;
  pack_text(record, bytes);
  OutputFile output(file_, OutputFile::Mode::extend);
  output.write_at(end_.bytes, bytes);  // a run that was killed may have written beyond the end
  output.close();
  flush_to_disk(file_);
  end_.bytes += bytes.size();
  end_.checksum = stable_hash(record, end_.checksum);
  return std::string(bytes_of(std::span<const Mark>(&end_, 1)));
}

CheckpointEntries SeriesLog::read_to(std::string_view mark) {
  Mark end;
  if (mark.size() >= sizeof end.format) std::memcpy(&end.format, mark.data(), sizeof end.format);
  if (end.format != end_.format) throw checkpoint_of_another_format(file_, end.format, end_.format);
  if (mark.size() != sizeof end) throw damaged_checkpoint(file_, "the mark of its end is not whole");
  std::memcpy(&end, mark.data(), sizeof end);

  const std::string contents = contents_of(file_);
  if (contents.size() < end.bytes) throw damaged_checkpoint(file_, "this file of it is missing, or cut short");
  CheckpointEntries entries;
  std::uint64_t checksum = 0;
  for (std::string_view rest(contents.data(), end.bytes); !rest.empty();) {
    const std::string_view record = unpack_text(rest, file_);
    checksum = stable_hash(record, checksum);
    for (const auto& [name, addition] : unpack_entries(record, file_)) entries[name] += addition;
  }
  if (checksum != end.checksum) throw damaged_checkpoint(file_, "the checksum of its history is wrong");
  end_ = end;
  return entries;
}

}  // namespace lobatto
