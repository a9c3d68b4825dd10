#include "model/systems/state.h"

#include <fmt/core.h>

#include <stdexcept>

#include "io/checkpoint/checkpoint_file.h"

namespace lobatto {
namespace {

/// Calls visit(name, number) for each number that every checkpoint has.
template <class Memory, class Visit>
void for_each_remembered(Memory& memory, const Visit& visit) {
  visit("fresh pace", memory.iterations_per_digit);
  visit("wasted", memory.extra_iterations);
  visit("indefinite", memory.indefinite);
  visit("careful", memory.is_robust);
}

/// The same for those that a checkpoint may lack, since release 0.1.0 did not store them.
template <class Memory, class Visit>
void for_each_optional(Memory& memory, const Visit& visit) {
  visit("is old", memory.is_stale);
  visit("factorised degree", memory.method);
  visit("cannot factorise", memory.cannot_factorise);
  visit("solves", memory.solves);
  visit("stale solves", memory.stale_solves);
  visit("iterations of solves", memory.iterations);
}

}  // namespace

double State::number(const std::string& name) const {
  const auto found = numbers.find(name);
  if (found == numbers.end()) throw damaged_checkpoint({}, fmt::format("it lacks the number '{}'", name));
  return found->second;
}

double State::number_or(const std::string& name, double absent) const {
  return numbers.contains(name) ? number(name) : absent;
}

std::vector<double>& State::array(std::string_view name) {
  for (NodalArray& each : arrays)
    if (each.name == name) return each.values;
  throw std::logic_error(fmt::format("the state has no array {}", name));
}

void State::set_solver_memory(const LinearSolver::Memory& memory) {
  const auto store = [&](const char* name, double value) { numbers[name] = value; };
  for_each_remembered(memory, store);
  for_each_optional(memory, store);
}

LinearSolver::Memory State::solver_memory() const {
  LinearSolver::Memory memory;
  for_each_remembered(memory, [&]<class T>(const char* name, T& value) { value = static_cast<T>(number(name)); });
  for_each_optional(memory,
                    [&]<class T>(const char* name, T& value) { value = static_cast<T>(number_or(name, value)); });
  return memory;
}

}  // namespace lobatto
