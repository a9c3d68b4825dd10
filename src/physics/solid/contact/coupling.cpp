#include "physics/solid/contact/coupling.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace lobatto {
namespace {

class ContactCoupling final : public NodeCoupling {
 public:
  ContactCoupling(std::shared_ptr<ContactMotions> motions, std::shared_ptr<const PointBlocks> by_motion,
                  std::shared_ptr<NodeMap> residuals, std::shared_ptr<const PointBlocks> by_residual)
      : motions_(std::move(motions)),
        by_motion_(std::move(by_motion)),
        residuals_(std::move(residuals)),
        by_residual_(std::move(by_residual)) {}

  void add(const Array<double>& values, const Array<double>& product, Array<double>& loads) override {
    add_in(double_forces_, values, product, loads);
  }

  void add(const Array<float>& values, const Array<float>& product, Array<float>& loads) override {
    add_in(float_forces_, values, product, loads);
  }

  Array<double> diagonal(bool has_blocks) override {
    const Dofs& dofs = *motions_->dofs;
    const int n = dofs.components(), passes = has_blocks ? n : 1;
    if (!squares_) squares_ = motions_->to_nodes.squared();
    std::vector<double> sums(dofs.size() * passes);
    for (int pass = 0; pass < passes; ++pass) {
      std::vector<Point> lines;
      for (const PointBlock& block : by_motion_->on_host()) {
        const double* row = &block[3 * static_cast<std::size_t>(pass)];
        lines.push_back(has_blocks ? Point{row[0], row[1], row[2]} : Point{block[0], block[4], block[8]});
      }
      const std::vector<Point> at_nodes = (*squares_)(lines);
      for (std::size_t node = 0; node < at_nodes.size(); ++node)
        std::copy_n(at_nodes[node].begin(), n, &sums[(node * passes + pass) * n]);
    }
    combine_shared(dofs.space(), std::span(sums), Combine::sum, n * passes);
    return {dofs.device(), sums};
  }

  /// Each point's heaviest node, with its others.
  std::vector<std::array<std::int64_t, 2>> pairs() const override {
    const Space& space = motions_->dofs->space();
    const std::vector<MapEntry>& entries = motions_->to_points.entries();
    const std::vector<std::int64_t> nodes = ask_ranks(
        space.mesh->communicator, entries, [](const MapEntry& entry) { return entry.column.rank; },
        [&](const MapEntry& entry) { return space.first_global + entry.column.index; });
    std::vector<std::size_t> heaviest(motions_->to_points.rows());
    for (std::size_t k = 0; k < entries.size(); ++k)
      if (std::size_t& best = heaviest[entries[k].row.index];
          entries[best].row != entries[k].row || entries[k].weight > entries[best].weight)
        best = k;
    std::vector<std::array<std::int64_t, 2>> all;
    for (std::size_t k = 0; k < entries.size(); ++k)
      if (const std::size_t best = heaviest[entries[k].row.index]; k != best) all.push_back({nodes[best], nodes[k]});
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }

  DistributedMatrix matrix(const DistributedMatrix& of_parts, const DistributedMatrix& basis) override {
    const int nodes = motions_->dofs->space().owned_count;
    const DistributedMatrix moved = product(motions_->to_points.matrix(nodes), basis);
    DistributedMatrix forces = product(block_diagonal(*by_motion_), moved);
    if (residuals_) {
      const DistributedMatrix residuals = product(residuals_->matrix(nodes), of_parts);
      forces = sum_of(forces, loose_blocks(product(block_diagonal(*by_residual_), residuals)));
    }
    return product(transposed(moved), forces);
  }

 private:
  template <class Real>
  void add_in(Array<Real>& forces, const Array<Real>& values, const Array<Real>& product, Array<Real>& loads) {
    const Dofs& dofs = *motions_->dofs;
    if (forces.size() == 0) forces = Array<Real>(dofs.device(), Index{motions_->to_points.rows()} * dofs.components());
    if (forces.size() > 0) forces.zero();
    motions_->to_points.add(values, forces, by_motion_->on_device());
    if (residuals_) residuals_->add(product, forces, by_residual_->on_device());
    motions_->add_forces(forces, loads);
  }

  /// An open point has no entry, so that it fills no factor.
  DistributedMatrix block_diagonal(const PointBlocks& blocks) const {
    const Dofs& dofs = *motions_->dofs;
    const int n = dofs.components(), count = motions_->to_points.rows();
    HostRows rows;
    for (int point = 0; point < count; ++point) {
      if (const PointBlock& block = blocks.on_host()[point]; block != PointBlock{}) {
        rows.columns.push_back(point);
        for (int k = 0; k < n * n; ++k) rows.values.push_back(block[k / n * 3 + k % n]);
      }
      rows.offsets.push_back(std::ssize(rows.columns));
    }
    return {{dofs.device(), {count, count, n, n}, rows}, {}, dofs.communicator()};
  }

  std::shared_ptr<ContactMotions> motions_;
  std::shared_ptr<const PointBlocks> by_motion_;
  std::shared_ptr<NodeMap> residuals_;
  std::shared_ptr<const PointBlocks> by_residual_;
  std::optional<NodeMap> squares_;
  Array<double> double_forces_;
  Array<float> float_forces_;
};

}  // namespace

PointBlocks::PointBlocks(Device& device, std::size_t count) : device_(device, 9 * static_cast<Index>(count)) {
  assign(std::vector<PointBlock>(count));
}

void PointBlocks::assign(std::vector<PointBlock> blocks) {
  host_ = std::move(blocks);
  if (!host_.empty()) device_.upload({host_.front().data(), 9 * host_.size()});
}

ContactMotions::ContactMotions(std::shared_ptr<Dofs> unknowns, NodeMap rows)
    : dofs(std::move(unknowns)),
      to_points(std::move(rows)),
      to_nodes(to_points.transposed(dofs->space().owned_count)) {}

std::shared_ptr<NodeCoupling> contact_springs(std::shared_ptr<ContactMotions> motions,
                                              std::shared_ptr<const PointBlocks> by_motion) {
  return contact_jacobian(std::move(motions), std::move(by_motion), nullptr, nullptr);
}

std::shared_ptr<NodeCoupling> contact_jacobian(std::shared_ptr<ContactMotions> motions,
                                               std::shared_ptr<const PointBlocks> by_motion,
                                               std::shared_ptr<NodeMap> residuals,
                                               std::shared_ptr<const PointBlocks> by_residual) {
  return std::make_shared<ContactCoupling>(std::move(motions), std::move(by_motion), std::move(residuals),
                                           std::move(by_residual));
}

}  // namespace lobatto
