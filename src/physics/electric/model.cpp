#include "physics/electric/model.h"

#include <functional>
#include <utility>

#include "model/sampling/mapped_points.h"
#include "model/scalar/tie_resistances.h"

namespace lobatto {

ElectricModel::ElectricModel(ElectricCase its_case, const Mesh& mesh)
    : input(std::move(its_case)), circuit(bind_circuit(input, mesh)) {
  const MaterialCells cells = cells_by_material(mesh, circuit.material_of, input.materials.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    tensors.push_back(bind_tensor(input.materials[i].tensor, mesh));
    check_symmetry(input.materials[i].tensor, mesh, cells[i]);
  }
  for (const ReportEntry& entry : input.reports)
    if (is_matrix_report(entry))
      matrices.push_back({entry.name, static_cast<int>(entry.groups.size()), with_ports(circuit, input, entry.groups)});
}

void ElectricModel::check_coefficients(int points) const {
  const Mesh& mesh = *circuit.mesh;
  const auto check_at = [&](const std::vector<Batch>& batches,
                            const std::function<void(const EvaluationPoint&)>& check) {
    mesh.communicator.together([&] { for_each_point(batches, points, [&](const Point& at) { check({at}); }); });
  };
  const MaterialCells cells = cells_by_material(mesh, circuit.material_of, tensors.size());
  for (std::size_t i = 0; i < cells.size(); ++i)
    check_at(cells[i], [&](const EvaluationPoint& here) {
      check_tensor(tensors[i], mesh, here);
      finite_value(input.materials[i].charge_density, mesh, here);
    });
  for (const Contact& contact : circuit.contacts)
    check_at(batches_of(mesh, mesh.dimension - 1, contact.faces),
             [&](const EvaluationPoint& here) { check_positive(contact.resistance, mesh, here); });
  check_tie_resistances(circuit, points);
}

}  // namespace lobatto
