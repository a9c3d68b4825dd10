#include "mesh/read/gmsh/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>

namespace lobatto::gmsh {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Short, and safe to print.
std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 32;
  std::string result(text.substr(0, longest));
  std::replace_if(
      result.begin(), result.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > longest ? result + "..." : result;
}

}  // namespace

std::string_view Scanner::open_section() {
  section_ = {};
  skip_space();
  if (position_ == contents_.size()) return {};
  const std::string_view heading = word();
  if (heading.size() < 2 || heading[0] != '$' || heading.starts_with("$End"))
    throw unexpected(heading, "a section such as $Nodes");
  section_ = heading.substr(1);
  rest_of_line();
  return section_;
}

void Scanner::close_section() {
  const std::string_view ending = word();
  if (!ending.starts_with("$End") || ending.substr(4) != section_) throw unexpected(ending, "$End" + excerpt(section_));
}

void Scanner::skip_section() {
  const std::string ending = fmt::format("\n$End{}", section_);
  for (--position_; position_ < contents_.size(); release_behind()) {
    const std::size_t found = contents_.substr(position_, stretch + ending.size()).find(ending);
    position_ = std::min(position_ + (found == std::string_view::npos ? stretch : found + 1), contents_.size());
    if (found != std::string_view::npos) return;
  }
}

void Scanner::seek(std::size_t position) {
  position_ = position;
  counted_to_ = 0;
  line_ = 1;
}

Scanner::Bookmark Scanner::bookmark() const {
  if (!is_binary()) line();
  return {position_,  static_cast<std::size_t>(section_.data() - contents_.data()), section_.size(), counted_to_, line_,
          size_bytes_};
}

void Scanner::resume(const Bookmark& bookmark) {
  if (position_ == 0) released_at_ = bookmark.position;  // it has read nothing before this
  position_ = bookmark.position;
  section_ = contents_.substr(bookmark.section, bookmark.section_length);
  counted_to_ = bookmark.counted_to;
  line_ = bookmark.line;
  size_bytes_ = bookmark.size_bytes;
}

void Scanner::release() {
  if (!is_binary()) line();
  mapping_->release();
  released_at_ = position_;
}

void Scanner::skip_numbers(std::int64_t count, std::size_t bytes_each) {
  if (!is_binary()) {
    while (count-- > 0) word();
  } else if (count > 0) {
    if ((contents_.size() - position_) / bytes_each < static_cast<std::size_t>(count)) throw cut_off();
    position_ += count * bytes_each;
  }
}

void Scanner::skip_line() {
  skip_space();
  rest_of_line();
}

int Scanner::integer() { return is_binary() ? binary_number<std::int32_t>() : text_number<int>("a whole number"); }

std::int64_t Scanner::size() {
  if (!is_binary()) return text_number<std::int64_t>("a whole number");
  return size_bytes_ == 4 ? binary_number<std::uint32_t>() : binary_number<std::int64_t>();
}

double Scanner::real() { return is_binary() ? binary_number<double>() : text_number<double>("a number"); }

std::int64_t Scanner::checked_count(std::int64_t claimed, std::string_view records) const {
  const auto left = static_cast<std::int64_t>(contents_.size() - position_);
  if (claimed < 0) throw damaged(fmt::format("${} claims {} {}", excerpt(section_), claimed, records));
  if (claimed > left / 2)
    throw damaged(fmt::format("${} claims {} {}, but only {} bytes follow: the file is cut off, or the count is wrong",
                              excerpt(section_), claimed, records, left));
  return claimed;
}

std::string_view Scanner::word() {
  skip_space();
  if (position_ == contents_.size()) throw cut_off();
  const std::size_t start = position_;
  while (position_ < contents_.size() && !is_space(contents_[position_])) ++position_;
  return contents_.substr(start, position_ - start);
}

bool Scanner::accept(std::string_view wanted) {
  const std::size_t start = position_;
  if (word() == wanted) return true;
  position_ = start;
  return false;
}

std::string_view Scanner::rest_of_line() {
  const std::size_t start = position_;
  position_ = std::min(contents_.find('\n', start), contents_.size());
  if (position_ == contents_.size()) throw cut_off();
  return contents_.substr(start, position_++ - start);
}

void Scanner::end_record() {
  if (is_binary()) return;
  while (position_ < contents_.size() && contents_[position_] != '\n' && is_space(contents_[position_])) ++position_;
  if (position_ < contents_.size() && contents_[position_] != '\n') throw unexpected(word(), "the end of the line");
}

int Scanner::next_line() {
  if (is_binary()) return 0;
  skip_space();
  return line();
}

Error Scanner::damaged(std::string_view cause) const {
  return input_error(place(), cause, "Copy the file again, or save the mesh again from Gmsh.");
}

int Scanner::line() const {
  const std::size_t end = std::max(counted_to_, std::min(position_, contents_.size() - 1));
  while (counted_to_ < end) {
    const std::string_view piece = contents_.substr(counted_to_, std::min(end - counted_to_, stretch));
    line_ += std::count(piece.begin(), piece.end(), '\n');
    counted_to_ += piece.size();
    if (counted_to_ < end) mapping_->release();
  }
  return static_cast<int>(std::min<std::int64_t>(line_, std::numeric_limits<int>::max()));
}

void Scanner::skip_space() {
  while (position_ < contents_.size() && is_space(contents_[position_])) ++position_;
}

Error Scanner::cut_off() const {
  return damaged(section_.empty() ? "the file is cut off" : "the file is cut off in $" + excerpt(section_));
}

Error Scanner::unexpected(std::string_view found, std::string_view wanted) const {
  if (position_ == contents_.size()) return cut_off();
  return damaged(fmt::format("expected {}, but found '{}'", wanted, excerpt(found)));
}

template <class T>
T Scanner::text_number(std::string_view wanted) {
  skip_space();
  const char* start = contents_.data() + position_;
  const char* end = contents_.data() + contents_.size();
  T value{};
  const auto parsed = std::from_chars(start != end && *start == '+' ? start + 1 : start, end, value);
  if (parsed.ec != std::errc() || parsed.ptr == end || !is_space(*parsed.ptr)) throw unexpected(word(), wanted);
  position_ += parsed.ptr - start;
  return value;
}

template <class T>
T Scanner::binary_number() {
  if (contents_.size() - position_ < sizeof(T)) throw cut_off();
  T value{};
  std::memcpy(&value, contents_.data() + position_, sizeof value);
  position_ += sizeof value;
  return value;
}

}  // namespace lobatto::gmsh
