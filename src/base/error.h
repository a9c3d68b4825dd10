#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lobatto {

enum class ExitStatus { done = 0, fault = 1, bad_input = 2, not_converged = 3, out_of_resources = 4, interrupted = 5 };

/// A place in a user's input. `line` counts from 1; 0 means the file as a whole, and no file means the command line.
struct Place {
  std::string file;
  int line = 0;
};

/// A failure that the user can act on. Its text is "FILE:LINE: error: CAUSE", then the remedy on a line of its own.
/// An interruption is no error, so its text starts with the cause.
/// Throw it on every rank, or inside Communicator::together. Faults of ours are std::logic_error.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const Place& place, std::string_view cause, std::string_view remedy);

  ExitStatus status() const { return status_; }
  const Place& place() const { return parts_->place; }
  const std::string& cause() const { return parts_->cause; }
  const std::string& remedy() const { return parts_->remedy; }

 private:
  struct Parts {
    Place place;
    std::string cause, remedy;
  };

  ExitStatus status_;
  std::shared_ptr<const Parts> parts_;  ///< shared, so that a copy cannot throw
};

inline Error input_error(const Place& place, std::string_view cause, std::string_view remedy) {
  return {ExitStatus::bad_input, place, cause, remedy};
}

/// Out of memory, disk or devices.
inline Error resource_error(std::string_view cause, std::string_view remedy) {
  return {ExitStatus::out_of_resources, {}, cause, remedy};
}

inline Error out_of_host_memory() {
  return resource_error("out of host memory", "Use more nodes, a coarser mesh or a lower degree.");
}

/// The exception in flight, whatever its type, as an Error. Call it in a catch block.
Error current_error();

}  // namespace lobatto
