#pragma once

#include "results/observer.h"

namespace lobatto {

/// For an analysis whose progress nobody records.
class NoObserver final : public Observer {
 public:
  void note_unknowns(std::int64_t /*count*/, const std::shared_ptr<const Space>& /*space*/) override {}
  std::optional<State> begin_steps(const Dofs& /*dofs*/, State /*empty_state*/, Totals& /*totals*/) override {
    return std::nullopt;
  }
  bool reads_step(int /*number*/, bool /*is_last*/) const override { return false; }
  std::optional<Error> record_step(const Step& /*step*/) override { return std::nullopt; }
};

}  // namespace lobatto
