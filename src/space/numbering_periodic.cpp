#include <algorithm>
#include <numeric>

#include "space/numbering.h"
#include "space/numbering_names.h"

namespace lobatto {

void join_periodic_nodes(Space& space, const std::vector<NodeLayout>& layouts) {
  if (space.mesh->periodic.empty()) return;
  const NamedEntities entities(space, layouts);
  const std::int32_t first = space.interior_count;

  // Each node points to the lowest of its partners, so the survivors stay in the order of first touch.
  std::vector<std::int32_t> numbers(space.count - first);
  std::iota(numbers.begin(), numbers.end(), first);
  for (const Match& match : match_names(Communicator::self(), entities.names())) {
    const std::int32_t* partner = entities.nodes(match.theirs).data();
    for (const std::int32_t node : entities.nodes(match.mine))
      numbers[node - first] = std::min(numbers[node - first], *partner++);
  }
  space.count = first;
  std::int32_t node = first;
  for (std::int32_t& number : numbers) number = number == node++ ? space.count++ : numbers[number - first];
  renumber(space, numbers);
}

}  // namespace lobatto
