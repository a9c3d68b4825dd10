#include "problem/modal/modal_case.h"

#include <set>
#include <string>

#include "base/log.h"

namespace lobatto {
namespace {

/// Sets values to 0, and keeps the keys of those that were not.
class Unloader {
 public:
  template <class... Values>
  void operator()(Values&... values) {
    (clear(values), ...);
  }

  void announce() const {
    std::string list;
    for (const std::string& key : keys_) list += (list.empty() ? "" : ", ") + key;
    if (!list.empty()) log::notice("modes do not depend on loads or fixed values, so these count as 0: " + list);
  }

 private:
  void clear(Expression& value) {
    if (!value.is_zero()) keys_.insert(value.key());
    value = Expression(0, value.place(), value.key());
  }
  void clear(VectorExpression& values) {
    for (Expression& value : values) clear(value);
  }
  void clear(Convection& convection) { clear(convection.ambient); }
  void clear(FixedDisplacement& displacement) {
    for (auto& component : displacement.components) clear(component);
  }
  template <class Value>
  void clear(std::optional<Value>& value) {
    if (value) clear(*value);
  }

  std::set<std::string> keys_;
};

}  // namespace

Case unloaded_case(const Case& input) {
  if (input.solver.krylov != KrylovMethod::cg)
    throw input_error(input.solver_place, "a modal analysis iterates by LOBPCG, so solver.krylov has no use",
                      "Remove it.");
  Case result = input;
  Unloader unload;
  for (MaterialEntry& entry : result.materials)
    unload(entry.source, entry.power, entry.body_force, entry.expansion, entry.current_density);
  for (BoundaryEntry& entry : result.boundaries)
    unload(entry.temperature, entry.heat_flux, entry.power, entry.convection, entry.displacement, entry.traction,
           entry.force, entry.pressure, entry.tangential);
  for (PointsEntry& entry : result.points) unload(entry.power, entry.ambient, entry.force);
  unload.announce();
  return result;
}

}  // namespace lobatto
