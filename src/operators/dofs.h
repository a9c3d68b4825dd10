#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "backends/backend.h"
#include "kernels/loops/vector.h"
#include "operators/halo.h"

namespace lobatto {

struct Links;

/// Nodes that are held along directions other than the axes, as on a slanted symmetry plane.
struct SlantedNodes {
  std::vector<int> nodes;          ///< ascending; none has a fixed entry
  std::vector<double> projectors;  ///< [node][row][column], onto the directions that are free
};

/// The layout of vectors on a space: [node][component], with all of this rank's nodes, the owned ones first. Copies of
/// a shared node are always equal. Operators and solvers keep the fixed entries at 0, and slanted nodes free of what
/// is held.
class Dofs {
 public:
  /// `fixed` are entries, ascending. Collective.
  Dofs(Backend& backend, std::shared_ptr<const Space> space, int components, std::vector<int> fixed = {});

  /// Displacements, with a component for each of the mesh's dimensions. Multigrid smooths a node's components together,
  /// and carries the rigid motions to its coarse levels. Collective.
  Dofs(Backend& backend, const std::shared_ptr<const Space>& space, std::vector<int> fixed, SlantedNodes slanted,
       double smoothing_effort = 1);

  Backend& backend() const { return *backend_; }
  Device& device() const { return backend_->device(); }
  const Communicator& communicator() const { return backend_->communicator(); }
  const Space& space() const { return *space_; }
  const std::shared_ptr<const Space>& shared_space() const { return space_; }
  /// What multigrid multiplies its smoothing steps on displacements by.
  double smoothing_effort() const { return smoothing_effort_; }
  int components() const { return components_; }
  Index size() const { return Index{space_->count} * components_; }
  Index owned_size() const { return Index{space_->owned_count} * components_; }
  Index global_size() const { return space_->global_count * components_; }
  const std::vector<int>& fixed() const { return fixed_; }
  const Array<int>& fixed_on_device() const { return fixed_on_device_; }
  const SlantedNodes& slanted() const { return slanted_; }
  bool are_displacements() const { return are_displacements_; }
  /// For a body that has moved: gives its displacement at these nodes. Its rigid motions are those of its new shape.
  using Deformation = std::function<std::vector<double>()>;
  void set_deformation(Deformation deformation) { deformation_ = std::move(deformation); }
  const Deformation& deformation() const { return deformation_; }
  Halo& halo() { return halo_; }

  /// Null, on every rank, unless some nodes follow others; see operators/links.h.
  const std::shared_ptr<const Links>& links() const { return links_; }
  void set_links(std::shared_ptr<const Links> links) { links_ = std::move(links); }
  /// Replaces what is held. A preconditioner must then be set up again.
  void constrain(std::vector<int> fixed, SlantedNodes slanted);

  /// All who ask for a whole block share one.
  std::shared_ptr<const Restriction> restriction_to(const CellSet& cells) const;

  template <class Real>
  Array<Real> zeros() const {
    return Array<Real>::zeros(device(), size());
  }

  /// The same pseudo-random vector every time, 0 where fixed. Collective.
  template <class Real>
  Array<Real> noise() {
    backend_->prepare();  // this may be the first of the device's loops to run
    Array<Real> vector(device(), size());
    device().for_each(owned_size(),
                      kernels::FillWithNoise<Real>{{}, vector.data(), space_->first_global * components_});
    spread_owned(vector);
    zero_fixed(vector);
    return vector;
  }

  /// The orthogonal projection onto the vectors that the constraints allow.
  template <class Real>
  void zero_fixed(Array<Real>& vector) const {
    zero_fixed_entries(vector);
    project_slanted(vector);
  }

  template <class Real>
  void project_slanted(Array<Real>& vector) const {
    if (!slanted_.nodes.empty())
      device().for_each(
          slanted_nodes_.size(),
          kernels::ProjectAt<Real>{{}, vector.data(), slanted_nodes_.data(), projectors_.data(), components_});
  }

  /// For what is no vector in space, such as a diagonal.
  template <class Real>
  void zero_fixed_entries(Array<Real>& vector) const {
    if (!fixed_.empty())
      device().for_each(fixed_on_device_.size(), kernels::ZeroAt<Real>{{}, vector.data(), fixed_on_device_.data()});
  }

  template <class Real>
  void zero_ghosts(Array<Real>& vector) const {
    if (size() > owned_size()) device().zero(vector.data() + owned_size(), (size() - owned_size()) * sizeof(Real));
  }

  /// Gives the other copies of shared nodes their owners' values. Collective.
  template <class Real>
  void spread_owned(Array<Real>& vector) {
    zero_ghosts(vector);
    halo_.begin(vector.data());
    halo_.finish(vector.data());
  }

  /// The sums of a loop body over the first `count` entries, and over all ranks. Collective.
  template <class Body>
  auto sum(Index count, const Body& body) const {
    auto totals = device().sum(count, body);
    communicator().reduce(std::span<double>(totals), MPI_SUM);
    return totals;
  }

  /// Collective.
  template <class Real>
  double dot(const Array<Real>& x, const Array<Real>& y) const {
    return sum(owned_size(), kernels::Dot<Real>{{}, x.data(), y.data()})[0];
  }

 private:
  Backend* backend_;
  std::shared_ptr<const Space> space_;
  int components_;
  double smoothing_effort_ = 1;
  std::vector<int> fixed_;
  Array<int> fixed_on_device_;
  SlantedNodes slanted_;
  Array<int> slanted_nodes_;
  Array<double> projectors_;
  bool are_displacements_ = false;
  Deformation deformation_;
  std::shared_ptr<const Links> links_;
  Halo halo_;
  mutable std::map<int, std::weak_ptr<const Restriction>> block_restrictions_;
};

}  // namespace lobatto
