#include "mesh/read/exodus/netcdf_header.h"

#include <cstdint>
#include <iterator>
#include <vector>

namespace lobatto::foreign {
namespace {

/// Follows the NetCDF Classic Format Specification. After a fault it reads only zeros, which end every loop.
class HeaderWalk {
 public:
  explicit HeaderWalk(std::string_view bytes) : bytes_(bytes) {
    const std::uint64_t version = number(4) & 0xFF;
    count_bytes_ = version == 5 ? 8 : 4;
    offset_bytes_ = version == 1 ? 4 : 8;
    number(count_bytes_);  // of records
    for (std::uint64_t left = list_length(); left > 0 && is_sound_; --left) {
      skip(count());
      dimensions_.push_back(number(count_bytes_));
    }
    skip_attributes();
    for (std::uint64_t left = list_length(); left > 0 && is_sound_; --left) check_variable();
  }

  std::optional<std::size_t> length() const { return is_sound_ ? std::optional(at_) : std::nullopt; }

 private:
  bool require(bool condition) { return is_sound_ = is_sound_ && condition; }

  std::uint64_t number(std::size_t size) {
    std::uint64_t value = 0;
    if (!require(size <= bytes_.size() - at_)) return 0;
    while (size-- > 0) value = value << 8 | static_cast<unsigned char>(bytes_[at_++]);
    return value;
  }

  std::uint64_t count() {
    const std::uint64_t value = number(count_bytes_);
    return require(value <= bytes_.size()) ? value : 0;
  }

  std::uint64_t list_length() {
    number(4);
    return count();
  }

  void skip(std::uint64_t size) {
    const std::uint64_t padded = (size + 3) / 4 * 4;
    if (require(padded <= bytes_.size() - at_)) at_ += padded;
  }

  std::uint64_t size_of_type() {
    constexpr std::uint64_t sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const std::uint64_t type = number(4);
    return require(type > 0 && type < std::size(sizes)) ? sizes[type] : 0;
  }

  void skip_attributes() {
    for (std::uint64_t left = list_length(); left > 0 && is_sound_; --left) {
      skip(count());
      const std::uint64_t size = size_of_type();
      skip(size * count());
    }
  }

  /// One that grows with time has a dimension of length 0, and may start past the end.
  void check_variable() {
    skip(count());
    double size = 1;
    for (std::uint64_t left = count(); left > 0 && is_sound_; --left)
      if (const std::uint64_t dimension = count(); require(dimension < dimensions_.size()))
        size *= static_cast<double>(dimensions_[dimension]);
    skip_attributes();
    size *= static_cast<double>(size_of_type());
    number(count_bytes_);
    const auto start = static_cast<double>(number(offset_bytes_));
    require(size == 0 || start + size <= static_cast<double>(bytes_.size()));
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
  bool is_sound_ = true;
  std::size_t count_bytes_ = 4;
  std::size_t offset_bytes_ = 4;
  std::vector<std::uint64_t> dimensions_;
};

}  // namespace

std::optional<std::size_t> classic_header_length(std::string_view bytes) { return HeaderWalk(bytes).length(); }

}  // namespace lobatto::foreign
