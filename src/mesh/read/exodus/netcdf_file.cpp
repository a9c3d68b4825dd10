#include "mesh/read/exodus/netcdf_file.h"

#include <fmt/core.h>
#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/process.h"
#include "base/text.h"

namespace lobatto::foreign {
namespace {

bool is_hdf5(std::string_view bytes) { return bytes.starts_with("\x89HDF"); }

std::string text_in(std::string_view letters) { return as_utf8(trimmed(letters.substr(0, letters.find('\0')))); }

}  // namespace

bool NetcdfFile::is_one(std::string_view bytes) { return bytes.starts_with("CDF") || is_hdf5(bytes); }

NetcdfFile::NetcdfFile(std::string name, std::string_view bytes) : name_(std::move(name)) {
  constexpr double best_compression = 1032;  // of deflate
  most_values_ = static_cast<double>(bytes.size()) * (is_hdf5(bytes) ? best_compression / 4 : 1);
  // The library trusts the counts and types in a header, and a wrong one can make it crash.
  if (would_crash([&] { open(bytes); })) throw damaged("cannot read its header: it is damaged");
  try {
    open(bytes);
  } catch (const Error&) {
    nc_close(id_);
    throw;
  }
}

NetcdfFile::~NetcdfFile() { nc_close(id_); }

// Given a path, the library would fetch what looks like a URL, and would read zeros past the end of a file.
void NetcdfFile::open(std::string_view bytes) {
  const auto open_bytes = [this](std::string_view all) {
    return nc_open_mem("mesh", NC_NOWRITE, all.size(), const_cast<char*>(all.data()), &id_);
  };
  const int status = open_bytes(bytes);
  if (is_hdf5(bytes)) return check(status, "its header");

  // The library reads a classic header in blocks, and the last may reach past the end of a small file that is whole.
  constexpr std::size_t read_ahead = 1 << 16;
  const bool ends_too_soon = status > 0;
  if (!ends_too_soon || open_bytes(padded_.append(bytes).append(read_ahead, '\xFF')) != NC_NOERR)
    check(status, "its header");

  // If a variable reaches into the padding, then it changes with the padding.
  const std::vector<std::uint64_t> values = last_values();
  std::fill(padded_.begin() + std::min(std::ssize(bytes), std::ssize(padded_)), padded_.end(), 0);
  if (ends_too_soon && last_values() != values) check(status, "its variables");
}

std::vector<std::uint64_t> NetcdfFile::last_values() const {
  int count = 0, time = 0;
  check(nc_inq(id_, nullptr, &count, nullptr, &time), "its header");
  std::vector<std::uint64_t> values(count);
  for (int id = 0; id < count; ++id) {
    std::vector<std::size_t> last;
    for (const int dimension : dimensions_of(id))
      if (dimension != time) last.push_back(length_of(dimension) - 1);
    if (last.size() == dimensions_of(id).size()) check(nc_get_var1(id_, id, last.data(), &values[id]), "its variables");
  }
  return values;
}

Error NetcdfFile::damaged(std::string_view cause) const {
  return input_error({name_}, cause, "If the file is cut off, copy it again. If not, export it again as Exodus II.");
}

void NetcdfFile::check(int status, std::string_view what) const {
  if (status != NC_NOERR)
    throw damaged(fmt::format("cannot read {}: {}", what, status > 0 ? "the file ends too soon" : nc_strerror(status)));
}

std::optional<std::int64_t> NetcdfFile::claimed_dimension(const std::string& name) const {
  int id = 0;
  if (nc_inq_dimid(id_, name.c_str(), &id) != NC_NOERR) return std::nullopt;
  return static_cast<std::int64_t>(length_of(id));
}

std::int64_t NetcdfFile::dimension(const std::string& name) const {
  const std::int64_t length = claimed_dimension(name).value_or(0);
  if (length < 0 || static_cast<double>(length) > most_values_)
    throw damaged(fmt::format("{} is {}, which the file has no room for", name, length));
  return length;
}

bool NetcdfFile::has(const std::string& variable) const {
  int id = 0;
  return nc_inq_varid(id_, variable.c_str(), &id) == NC_NOERR;
}

int NetcdfFile::id_of(const std::string& variable) const {
  int id = 0;
  check(nc_inq_varid(id_, variable.c_str(), &id), variable);
  return id;
}

std::vector<int> NetcdfFile::dimensions_of(int variable) const {
  int rank = 0;
  check(nc_inq_varndims(id_, variable, &rank), "its header");
  std::vector<int> dimensions(rank);
  check(nc_inq_vardimid(id_, variable, dimensions.data()), "its header");
  return dimensions;
}

std::size_t NetcdfFile::length_of(int dimension) const {
  std::size_t length = 0;
  check(nc_inq_dimlen(id_, dimension, &length), "its header");
  return length;
}

NetcdfFile::Extent NetcdfFile::shape_of(const std::string& variable) const {
  Extent shape;
  for (const int dimension : dimensions_of(id_of(variable)))
    shape.push_back(static_cast<std::int64_t>(length_of(dimension)));
  return shape;
}

template <class T, class Get>
std::vector<T> NetcdfFile::read(const std::string& variable, const Extent& start, const Extent& count, Get get) const {
  double size = 1;
  for (const std::int64_t length : count) size *= static_cast<double>(length);
  if (shape_of(variable).size() != count.size() || size < 0 || size > most_values_)
    throw damaged(fmt::format("{} has the wrong shape", variable));
  std::vector<T> values(static_cast<std::size_t>(size));
  const std::vector<std::size_t> from(start.begin(), start.end());
  const std::vector<std::size_t> lengths(count.begin(), count.end());
  if (!values.empty()) check(get(id_, id_of(variable), from.data(), lengths.data(), values.data()), variable);
  return values;
}

std::vector<std::int64_t> NetcdfFile::integers(const std::string& variable, const Extent& start,
                                               const Extent& count) const {
  const std::vector<long long> values = read<long long>(variable, start, count, nc_get_vara_longlong);
  return {values.begin(), values.end()};
}

std::vector<double> NetcdfFile::reals(const std::string& variable, const Extent& start, const Extent& count) const {
  return read<double>(variable, start, count, nc_get_vara_double);
}

std::string NetcdfFile::text_row(const std::string& variable, std::int64_t row) const {
  const Extent shape = has(variable) ? shape_of(variable) : Extent();
  if (shape.size() != 2) return {};
  const std::vector<char> letters = read<char>(variable, {row, 0}, {1, shape[1]}, nc_get_vara_text);
  return text_in({letters.data(), letters.size()});
}

std::string NetcdfFile::attribute(const std::string& variable, const char* name) const {
  const std::string what = fmt::format("the {} of {}", name, variable);
  std::size_t length = 0;
  check(nc_inq_attlen(id_, id_of(variable), name, &length), what);
  std::string letters(length, '\0');
  check(nc_get_att_text(id_, id_of(variable), name, letters.data()), what);
  return text_in(letters);
}

}  // namespace lobatto::foreign
