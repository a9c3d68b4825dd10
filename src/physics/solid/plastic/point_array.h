#pragma once

#include <memory>
#include <span>
#include <vector>

#include "operators/form.h"

namespace lobatto {

namespace kernels {
struct PointLayout;
}  // namespace kernels

/// Point data that terms write in place, and that the host can read and set whatever the backend's layout. On the host
/// they are [member][point][number], with x fastest among a tensor rule's points.
class PointArray {
 public:
  /// The numbers are 0 at first.
  PointArray(Backend& backend, int members, const Rule& rule, int width);

  int numbers_a_cell() const { return rule_.size() * width_; }
  int width() const { return width_; }

  /// For FP64 terms.
  Binding binding() const { return stored(data_); }
  /// For terms in either precision. They get a copy, made when the first of them is prepared.
  Binding snapshot() const { return stored(snapshot_); }

  void copy_from(const PointArray& other) { values_->copy_from(*other.values_); }

  std::vector<int> all_members() const;
  /// Those in which one of the numbers is positive at some point.
  std::vector<int> members_with_positive(int number) const;
  std::vector<double> download(std::span<const int> members) const;
  void upload(std::span<const double> all);

 private:
  kernels::PointLayout layout() const;
  void copy(std::span<const int> members, Array<double>& listed, bool reads_list) const;

  Backend* backend_;
  int members_;
  Rule rule_;
  int width_;
  std::shared_ptr<Array<double>> values_;
  std::shared_ptr<StoredData> data_, snapshot_;
};

}  // namespace lobatto
