#pragma once

#include <string_view>
#include <system_error>

/// What the user reads while a job runs. Any rank may call these; rank 0 alone prints.
namespace lobatto::log {

/// Silences info() and progress().
void set_quiet(bool quiet);

/// While one lives, nothing but notices is printed; or nothing at all, if it `drops_notices`.
class Silence {
 public:
  explicit Silence(bool drops_notices = true);
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence();

 private:
  bool was_quiet_, dropped_notices_;
};

/// A line on stdout.
void info(std::string_view line);

/// The same, after a topic in a column of its own.
void line(std::string_view topic, std::string_view text);

/// Something that the user should know even when quiet, such as a fallback to a slower path. Goes to stderr.
void notice(std::string_view line);

/// A line that the next one replaces on a terminal. In a batch log it is a plain line, at most one every few seconds.
void progress(std::string_view line);

/// Clears the terminal's progress line.
void end_progress();

/// Why a line since the last call could not be written to stdout, if one could not.
std::error_code take_stdout_failure();

}  // namespace lobatto::log
