#pragma once

#include "base/communicator.h"

namespace lobatto {

/// A communicator of the ranks that join; one that does not is alone in its own. Making and ending it are collective.
class Team {
 public:
  Team(const Communicator& all, bool joins) : ranks_(split(all, joins)) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() {
    if (MPI_Comm handle = ranks_.handle(); handle != MPI_COMM_SELF) MPI_Comm_free(&handle);
  }

  const Communicator& operator*() const { return ranks_; }
  const Communicator* operator->() const { return &ranks_; }

 private:
  static Communicator split(const Communicator& all, bool joins) {
    MPI_Comm handle = MPI_COMM_NULL;
    MPI_Comm_split(all.handle(), joins ? 0 : MPI_UNDEFINED, all.rank(), &handle);
    return joins ? Communicator(handle) : Communicator::self();
  }

  Communicator ranks_;
};

}  // namespace lobatto
