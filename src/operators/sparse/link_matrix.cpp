#include "operators/sparse/link_matrix.h"

#include <utility>

#include "operators/sparse/link_rows.h"

namespace lobatto {
namespace {

std::vector<LinkTerm> transposed_terms(std::vector<LinkTerm> terms) {
  for (LinkTerm& term : terms) {
    std::swap(term.slave, term.master);
    for (const int k : {1, 2, 5}) std::swap(term.block[k], term.block[k % 3 * 3 + k / 3]);
  }
  return terms;
}

}  // namespace

LinkMatrix::LinkMatrix(Device& device, std::shared_ptr<const Space> space, int components, std::vector<LinkTerm> terms)
    : device_(&device),
      space_(std::move(space)),
      components_(components),
      terms_(summed_at_owners(*space_, std::move(terms))),
      rows_(std::make_shared<LinkRows>(device, *space_, components, terms_)),
      columns_(std::make_shared<LinkRows>(device, *space_, components,
                                          summed_at_owners(*space_, transposed_terms(terms_)))) {}

template <class Real>
void LinkMatrix::add_product(double factor, Array<Real>& vector) const {
  rows_->add_product(factor, vector);
}

template <class Real>
void LinkMatrix::add_transposed_product(double factor, Array<Real>& vector) const {
  columns_->add_product(factor, vector);
}

void LinkMatrix::transform_diagonal(double factor, bool has_blocks, Array<double>& diagonal) const {
  columns_->transform_diagonal(factor, has_blocks, diagonal);
}

const std::vector<int>& LinkMatrix::slaves() const { return rows_->nodes(); }

DistributedMatrix LinkMatrix::plus_identity(double factor) const {
  const Communicator& communicator = space_->mesh->communicator;
  const NodeOwners owners(*space_);
  const int n = components_, count = space_->owned_count;
  LooseBlocks blocks;
  for (const LinkTerm& term : terms_) {
    blocks.places.push_back({owners(term.slave).index, owners(term.master)});
    for (int k = 0; k < n * n; ++k) blocks.values.push_back(factor * term.entry(k / n, k % n));
  }
  HostRows identity;
  for (int node = 0; node < count; ++node) {
    identity.offsets.push_back(node + 1);
    identity.columns.push_back(node);
    for (int k = 0; k < n * n; ++k) identity.values.push_back(k / n == k % n ? 1 : 0);
  }
  return sum_of({{*device_, {count, count, n, n}, identity}, {}, communicator}, blocks);
}

template void LinkMatrix::add_product(double, Array<double>&) const;
template void LinkMatrix::add_product(double, Array<float>&) const;
template void LinkMatrix::add_transposed_product(double, Array<double>&) const;
template void LinkMatrix::add_transposed_product(double, Array<float>&) const;

}  // namespace lobatto
