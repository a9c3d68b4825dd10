#include "physics/solid/mixed/saddle_point.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/links.h"
#include "operators/vector_updates.h"
#include "physics/solid/connections/connections.h"
#include "physics/solid/mixed/pressure_waves.h"
#include "solvers/preconditioners/chebyshev.h"
#include "space/parts.h"

namespace lobatto {
namespace {

/// With S for the Schur complement: p = -S⁻¹ r_p, and then u = A⁻¹ (r_u - Bᵀ p).
class BlockTriangular final : public Preconditioner {
 public:
  BlockTriangular(const MixedUnknowns& unknowns, std::unique_ptr<Preconditioner> of_displacements, const Form& forces,
                  const Form& schur)
      : unknowns_(&unknowns),
        of_displacements_(std::move(of_displacements)),
        forces_(forces),
        // The mass matrices of simplices are ever further from their diagonals as the degree rises.
        of_pressures_(schur, 3 + schur.test->space().degree, 20.0 + 5 * std::pow(schur.test->space().degree, 2)) {}

  /// Adds the inverse of the Schur complement's limit for short steps to that of its limit for long ones.
  void add_inertia(std::shared_ptr<PressureWaves> waves, const double* shift) {
    of_waves_ = make_assembled_amg(waves->form());
    waves_ = std::move(waves);
    present_shift_ = shift;
  }

  void prepare() override {
    of_displacements_->prepare();
    if (waves_) {
      waves_->set_shift(shift_ = *present_shift_);
      of_waves_->prepare();
    }
    of_pressures_.prepare(/*lanczos_steps=*/10);
    forces_.prepare();
    left_ = unknowns_->all()->zeros<double>();
    for (Array<double>* vector : {&load_, &displacements_}) *vector = unknowns_->displacements()->zeros<double>();
    for (Array<double>* vector : {&volumes_, &pressures_}) *vector = unknowns_->pressures()->zeros<double>();
  }

  void apply(const Array<double>& r, double size, Array<double>& z) override {
    unknowns_->get_pressures(r, volumes_);
    rescale(volumes_, -1);
    of_pressures_.smooth_from_zero(volumes_, pressures_);
    z.zero();
    unknowns_->add_pressures(pressures_, z);
    if (waves_) {
      of_waves_->apply(volumes_, size, pressures_);
      rescale(pressures_, shift_);
      unknowns_->add_pressures(pressures_, z);
    }

    forces_.apply(z, left_);
    blend(left_, 1, r, -1);
    unknowns_->get_displacements(left_, load_);
    of_displacements_->apply(load_, size, displacements_);
    unknowns_->set_displacements(displacements_, z);
  }

 private:
  const MixedUnknowns* unknowns_;
  std::unique_ptr<Preconditioner> of_displacements_;
  Operator<double> forces_;
  Chebyshev<double> of_pressures_;
  std::shared_ptr<PressureWaves> waves_;
  std::unique_ptr<Preconditioner> of_waves_;
  const double* present_shift_ = nullptr;
  double shift_ = 0;  ///< at the set-up
  Array<double> left_, load_, displacements_, volumes_, pressures_;
};

/// [node]: the part of the mesh that it is in, or -1 for a pressure's node.
std::vector<int> parts_of_nodes(const Space& space, const Parts& parts) {
  std::vector<int> of_nodes(space.count, -1);
  for (std::size_t block = 0; block < parts.part.size(); ++block) {
    const std::size_t size = lagrange_element(space.mesh->blocks[block].shape, space.degree).size();
    for (std::size_t index = 0; index < space.cell_nodes[block].size(); ++index)
      of_nodes[space.cell_nodes[block][index]] = parts.part[block][index / size];
  }
  return of_nodes;
}

/// [part]: the largest entry of the vector. Collective.
std::vector<double> largest_in_parts(const Dofs& dofs, const Array<double>& vector, std::span<const int> of_nodes,
                                     int count) {
  std::vector<double> largest(count);
  const std::vector<double> entries = vector.download();
  for (std::size_t i = 0; i < entries.size(); ++i)
    if (const int part = of_nodes[i / dofs.components()]; part >= 0)
      largest[part] = std::max(largest[part], std::abs(entries[i]));
  dofs.communicator().reduce(std::span(largest), MPI_MAX);
  return largest;
}

}  // namespace

void solve_as_saddle_point(LinearSystem& system, const PressureBlocks& blocks, const PressureBlocks& approximate) {
  system.symmetric = false;
  system.gmres_cycle = 50;
  system.adapt = [&unknowns = blocks.unknowns(), forces = blocks.forces(),
                  schur = approximate.schur_approximation()](std::unique_ptr<Preconditioner> inner) {
    return std::make_unique<BlockTriangular>(unknowns, std::move(inner), forces, schur);
  };
}

void allow_for_inertia(LinearSystem& system, const MixedUnknowns& unknowns, double scale, const double* shift) {
  system.adapt = [without = std::move(system.adapt), waves = std::make_shared<PressureWaves>(unknowns, scale),
                  shift](std::unique_ptr<Preconditioner> inner) {
    std::unique_ptr<Preconditioner> made = without(std::move(inner));
    dynamic_cast<BlockTriangular&>(*made).add_inertia(waves, shift);
    return made;
  };
}

// A uniform pressure in such a body pushes on nothing but its supports.
void require_determined_pressure(const SolidModel& model, const PressureBlocks& blocks, const Place& supports) {
  const MixedUnknowns& unknowns = blocks.unknowns();
  const Dofs& dofs = *unknowns.all();
  Operator<double> forces_of(blocks.forces());
  forces_of.prepare();
  std::vector<double> uniform;
  for (const int index : unknowns.material_of_nodes()) {
    const MixedMaterial& material = unknowns.materials()[index];
    uniform.push_back(material.is_incompressible ? 1 / material.pressure_unit : 0);
  }
  Array<double> pressure = dofs.zeros<double>(), forces = dofs.zeros<double>();
  unknowns.add_pressures(Array<double>(dofs.device(), uniform), pressure);
  values_to_unknowns(dofs, pressure);
  forces_of.apply_to_all_rows(pressure, forces);

  Parts parts = connected_parts(*model.mesh);
  if (model.ties || !model.connections->is_empty()) {  // their links may pass one part's pressure on to another
    for (std::vector<int>& of_cells : parts.part) std::ranges::fill(of_cells, 0);
    parts.count = 1;
  }
  const std::vector<int> of_nodes = parts_of_nodes(dofs.space(), parts);
  const std::vector<double> on_all = largest_in_parts(dofs, forces, of_nodes, parts.count);
  dofs.zero_fixed(forces);
  const std::vector<double> on_free = largest_in_parts(dofs, forces, of_nodes, parts.count);
  for (int part = 0; part < parts.count; ++part)
    if (on_free[part] < 1e-4 * on_all[part])
      throw input_error(supports, "the supports enclose an incompressible body, so its pressure is undetermined",
                        "Leave a face free, or give the material its true bulk modulus: a `bulk`, or a `poisson` under "
                        "0.5.");
}

}  // namespace lobatto
