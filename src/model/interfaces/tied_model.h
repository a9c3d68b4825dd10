#pragma once

#include "model/model.h"

namespace lobatto {

class Ties;

/// A model whose ties a coupled physics needs to know.
class TiedModel : public Model {
 public:
  /// Null if there are none.
  virtual const Ties* ties() const = 0;
};

}  // namespace lobatto
