#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace lobatto {

/// The cells of a grid whose positions lie from `lower` up to `upper`. A position is a cube's x, y and z index,
/// followed by the cell's index within that cube.
struct Brick {
  using Index = std::array<int, 4>;

  Index lower{};
  Index upper{};

  std::int64_t count() const;
  bool contains(const Index& position) const;
};

/// One of `ranks` shares of a grid, which differ by one cell at most, as some bricks, largest first. The grid is halved
/// again and again across its longest side; only the halves that hold this share are looked at.
std::vector<Brick> share_of_grid(const Brick::Index& sizes, int rank, int ranks);

/// The least brick around these; an empty one if there are none.
Brick hull_of(const std::vector<Brick>& bricks);

}  // namespace lobatto
