#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace lobatto::cad {

/// The `gmsh` program, which runs one script after another on the same model. So a geometry is read once, however many
/// attempts its mesh takes. The scripts and the files that they write are in a temporary folder.
class GmshProcess {
 public:
  struct Reply {
    std::vector<std::string> lines;  ///< what the script has appended to the file "reply"
    std::vector<std::string> log;
    std::optional<Error> error;  ///< the first that Gmsh has reported
  };

  /// Scripts find the path of `geometry` in the variable lobatto_file. `place` is where the case names it.
  GmshProcess(std::filesystem::path geometry, Place place);
  GmshProcess(const GmshProcess&) = delete;
  GmshProcess& operator=(const GmshProcess&) = delete;
  ~GmshProcess();

  const std::filesystem::path& geometry() const { return geometry_; }
  const std::filesystem::path& folder() const { return folder_; }

  /// Throws only if Gmsh cannot be started, or ends.
  Reply attempt(const std::string& script);

  /// Throws its error too.
  Reply run(const std::string& script);

  /// The values of expressions such as "Mesh.NbNodes".
  std::vector<double> evaluate(const std::vector<std::string>& expressions);

  /// The place and text of a line of the log, if it starts with `level`, such as "Warning".
  std::optional<std::pair<Place, std::string>> message_in(const std::string& line, std::string_view level) const;

 private:
  void write(const std::string& name, const std::string& text) const;
  void start(const std::string& first_script);
  std::vector<std::string> take_log();
  Error error_of_ending(const Reply& reply);

  std::filesystem::path geometry_;
  Place place_;
  std::filesystem::path folder_;
  int process_ = 0;
  std::shared_future<int> status_;
  int steps_ = 0;
  std::size_t log_used_ = 0;
};

/// The numbers in a line of a reply.
std::vector<double> numbers_in_reply(const std::string& line);

}  // namespace lobatto::cad
