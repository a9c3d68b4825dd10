#include "base/error.h"

#include <fmt/core.h>

#include <new>

namespace lobatto {
namespace {

std::string prefix(const Place& place) {
  if (place.file.empty()) return "lobatto";
  return place.line > 0 ? fmt::format("{}:{}", place.file, place.line) : place.file;
}

}  // namespace

Error::Error(ExitStatus status, const Place& place, std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format(
          "{}{}\n  {}", status == ExitStatus::interrupted ? "" : prefix(place) + ": error: ", cause, remedy)),
      status_(status),
      parts_(std::make_shared<const Parts>(Parts{place, std::string(cause), std::string(remedy)})) {}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return out_of_host_memory();
  } catch (const std::exception& fault) {
    return {ExitStatus::fault, {}, fault.what(), "This is a fault in lobatto: please report it, with the case file."};
  }
}

}  // namespace lobatto
