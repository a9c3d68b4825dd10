#include "operators/sparse/ghost_columns.h"

#include <algorithm>
#include <utility>

#include "kernels/loops/rows.h"

namespace lobatto {

GhostColumns::GhostColumns(const DistributedMatrix& matrix)
    : communicator_(matrix.communicator), own_columns_(matrix.own_columns()), columns_(matrix.local.shape.columns) {
  if (communicator_.size() == 1) return;
  Mail<int> indices;
  for (int i = 0; i < std::ssize(matrix.ghosts); ++i) {
    wanted_[matrix.ghosts[i].rank].push_back(i);
    indices[matrix.ghosts[i].rank].push_back(matrix.ghosts[i].index);
  }
  sent_ = exchange_mail(communicator_, std::move(indices));
  std::vector<int> all;
  for (const auto& [rank, columns] : sent_) all.insert(all.end(), columns.begin(), columns.end());
  sent_columns_ = Array<int>(matrix.device(), all);
}

void GhostColumns::fill(Array<double>& values, int width) const {
  if (communicator_.size() == 1) return;
  Device& device = sent_columns_.device();
  Array<double> packed(device, sent_columns_.size() * width);
  device.for_each(packed.size(), kernels::GatherItems{{}, packed.data(), values.data(), sent_columns_.data(), width});
  const std::vector<double> outgoing = packed.download();
  Mail<double> mail;
  auto next = outgoing.begin();
  for (const auto& [rank, columns] : sent_) {
    mail[rank].assign(next, next + std::ssize(columns) * width);
    next += std::ssize(columns) * width;
  }
  mail = exchange_mail(communicator_, std::move(mail));
  std::vector<double> ghosts(Index{columns_ - own_columns_} * width);
  for (const auto& [rank, places] : wanted_) {
    const double* item = mail[rank].data();
    for (const int place : places) {
      std::copy_n(item, width, &ghosts[Index{place} * width]);
      item += width;
    }
  }
  device.upload(values.data() + Index{own_columns_} * width, ghosts.data(), ghosts.size() * sizeof(double));
}

Array<double> GhostColumns::extended(const Array<double>& own, int width) const {
  Array<double> values(own.device(), Index{columns_} * width);
  own.device().copy(values.data(), own.data(), sizeof(double) * own_columns_ * width);
  fill(values, width);
  return values;
}

}  // namespace lobatto
