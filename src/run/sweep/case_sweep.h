#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "results/restart/folder_checks.h"
#include "run/read_case.h"

namespace lobatto {

/// A case with the key `sweep`: a point for each combination of that key's values, with the last key fastest.
class CaseSweep {
 public:
  /// Whether the document has a sweep with at least one key.
  static bool is_in(const CaseDocument& document);

  /// Validates every point. `overrides` are those of `--set`, which the document has had. Collective, and throws on
  /// every rank.
  CaseSweep(CaseSource source, CaseDocument document, const std::vector<std::string>& overrides,
            const Communicator& communicator);

  /// Points that have the same number for one of these are alike in that respect. Each number is that of the first.
  struct Likeness {
    std::size_t mesh = 0;    ///< they can share a mesh
    std::size_t degree = 0;  ///< they have the same degree in each stage
    std::size_t fit = 0;     ///< they differ only in numbers that do not decide whether a case fits its mesh
  };

  std::size_t size() const { return likeness_.size(); }
  const Likeness& likeness(std::size_t point) const { return likeness_[point]; }
  const std::string& file() const { return source_.file; }

  /// The point's case. It is made anew, since there may be too many to keep. Collective, and throws on every rank.
  StagedCase case_at(std::size_t point) const;

  /// All points, ordered so that those on one mesh, and of one degree there, follow each other.
  std::vector<std::size_t> order_of_solving() const;

  std::vector<std::string> keys() const;
  /// The point's value of each key, as JSON.
  std::vector<std::string> json_values(std::size_t point) const;
  /// Such as "parameters.h=500, degree=2".
  std::string settings_of(std::size_t point) const;
  /// The same error, with a cause that begins by naming the point.
  Error error_at(std::size_t point, const Error& error) const;

  /// YAML that repeats the sweep from any folder. It has no defaults filled in, since they may depend on a swept key.
  std::string completed_text() const;
  /// The files that any point reads, each once. On rank 0 only.
  const std::vector<InputFile>& input_files() const { return input_files_; }
  /// A digest of the case and of those files, wherever they lie. For rank 0.
  std::string fingerprint() const;

 private:
  const Value& value_at(std::size_t point, std::size_t axis) const;
  Value whole_document() const;
  void validate_points();

  CaseSource source_;
  CaseDocument document_;  ///< without `sweep`
  Value axes_;             ///< a map from each key to the list of its values
  Communicator communicator_;
  std::vector<Likeness> likeness_;
  std::vector<InputFile> input_files_;
};

}  // namespace lobatto
