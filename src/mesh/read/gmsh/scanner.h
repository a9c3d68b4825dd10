#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/mapped_file.h"

namespace lobatto::gmsh {

/// Reads the words and numbers of a Gmsh file, as text or binary, and throws an input error at its line if they are not
/// there. The file must outlive it.
class Scanner {
 public:
  Scanner(std::string name, const MappedFile& file) : file_(std::move(name)), mapping_(&file), contents_(file.text()) {}

  /// How the numbers from here on are stored: 0 for text, or else the bytes of a binary size.
  void set_size_bytes(int bytes) { size_bytes_ = bytes; }
  bool is_binary() const { return size_bytes_ != 0; }

  /// Moves past the next section's heading and returns its name, without the $. Empty at the end of the file.
  std::string_view open_section();
  void close_section();
  /// Moves to the section's end, whatever it holds.
  void skip_section();
  void seek(std::size_t position);

  /// All that another rank needs to read on from some place.
  struct Bookmark {
    std::size_t position = 0;
    std::size_t section = 0, section_length = 0;  ///< where its name is
    std::size_t counted_to = 0;
    std::int64_t line = 1;  ///< of `counted_to`
    int size_bytes = 0;
  };
  Bookmark bookmark() const;
  void resume(const Bookmark& bookmark);

  /// These move past numbers without reading them.
  void skip_integers(std::int64_t count) { skip_numbers(count, sizeof(std::int32_t)); }
  void skip_sizes(std::int64_t count) { skip_numbers(count, size_bytes_); }
  void skip_reals(std::int64_t count) { skip_numbers(count, sizeof(double)); }
  void skip_line();

  /// Releases the memory of what has been read so far. Call it between records.
  void release_behind() {
    if (position_ - released_at_ > stretch) release();
  }

  int integer();
  /// Gmsh's size_t: a count or a tag.
  std::int64_t size();
  double real();
  /// Returns `claimed`, after checking that the rest of the file has room for that many records.
  std::int64_t checked_count(std::int64_t claimed, std::string_view records) const;

  /// These read text, in a binary file too.
  std::string_view word();
  bool accept(std::string_view wanted);
  std::string_view rest_of_line();

  /// In text, nothing may be left of the line.
  void end_record();

  /// Where the next word starts, if it is text; else 0.
  int next_line();
  int line() const;
  Place place() const { return {file_, line()}; }

  /// For a file that no program should have written.
  Error damaged(std::string_view cause) const;

 private:
  static constexpr std::size_t stretch = std::size_t{1} << 22;

  void release();
  void skip_numbers(std::int64_t count, std::size_t bytes_each);
  void skip_space();
  Error cut_off() const;
  Error unexpected(std::string_view found, std::string_view wanted) const;
  template <class T>
  T text_number(std::string_view wanted);
  template <class T>
  T binary_number();

  std::string file_;
  const MappedFile* mapping_;
  std::string_view contents_;
  std::string_view section_;
  std::size_t position_ = 0;
  std::size_t released_at_ = 0;
  int size_bytes_ = 0;
  mutable std::size_t counted_to_ = 0;  ///< lines are counted only when asked for
  mutable std::int64_t line_ = 1;
};

}  // namespace lobatto::gmsh
