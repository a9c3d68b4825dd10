#include "run/workspace.h"

#include <utility>

#include "backends/choice/open_backend.h"
#include "base/exchange.h"
#include "base/log.h"
#include "base/repeated_notices.h"
#include "base/stopwatch.h"
#include "mesh/geometry/geometry.h"
#include "run/accuracy/room.h"
#include "run/case_mesh.h"
#include "run/stage/log.h"
#include "run/stage/memory_use.h"

namespace lobatto {

Workspace::Workspace(std::string backend_name, const Communicator& communicator)
    : backend_name_(std::move(backend_name)),
      communicator_(communicator),
      device_(start_device(backend_name_, communicator)) {
  log::drop_repeated_notices();  // each pass would give the same ones
}

void Workspace::load(const StagedCase& input) {
  Stopwatch phase;
  mesh_.reset();
  CaseMesh loaded = load_case_mesh(mesh_user_of(input), input.mesh(), communicator_);
  const Mesh& mesh = mesh_.emplace(std::move(loaded.mesh));
  common_.ranks = communicator_.size();
  common_.mesh = {mesh.dimension, global_cell_count(mesh), measure(mesh), mesh.is_axisymmetric};
  common_.seconds.mesh = phase.lap();
  if (!backend_) {
    device_.wait();
    backend_ = open_backend(backend_name_, communicator_);
    note_memory_at_rest();
    common_.backend = backend_->name();
    common_.devices = distinct_texts(communicator_, {backend_->device().name()});
    common_.seconds.setup = phase.lap() - backend_->compile_seconds();
  }
  log_start(common_, mesh);
  loaded.notes.log();
}

void Workspace::begin_summary(Summary& summary, const Case& input, const Mesh& mesh) {
  summary.ranks = common_.ranks;
  summary.backend = common_.backend;
  summary.devices = common_.devices;
  summary.mesh = common_.mesh;
  if (&mesh != &*mesh_) summary.mesh.cells = global_cell_count(mesh);
  summary.seconds.mesh += std::exchange(common_.seconds.mesh, 0);
  summary.seconds.setup += std::exchange(common_.seconds.setup, 0);
  summary.degree = input.degree.value;
  summary.parameters = input.parameters;
}

void Workspace::finish_summary(Summary& summary, double total_seconds) {
  for (const std::string& reason : backend_->fallbacks()) log::notice(reason);  // those of trials have not been told
  summary.fallbacks.insert(summary.fallbacks.begin(), backend_->fallbacks().begin(), backend_->fallbacks().end());
  summary.fallbacks = distinct_texts(communicator_, summary.fallbacks);
  summary.memory = {communicator_.max(peak_resident_bytes()),
                    communicator_.max(static_cast<std::int64_t>(backend_->device().peak_bytes()))};
  auto& seconds = summary.seconds;
  seconds.compile = backend_->compile_seconds() - counted_compile_seconds_;
  counted_compile_seconds_ = backend_->compile_seconds();
  seconds.total = total_seconds;
  for (double* phase : {&seconds.mesh, &seconds.compile, &seconds.setup, &seconds.solve, &seconds.output,
                        &seconds.estimate, &seconds.total})
    *phase = communicator_.max(*phase);
}

Case mesh_user_of(const StagedCase& input) {
  Case all = input.stages.front().input;
  for (std::size_t i = 1; i < input.stages.size(); ++i) {
    const Case& next = input.stages[i].input;
    all.boundary_groups.insert(all.boundary_groups.end(), next.boundary_groups.begin(), next.boundary_groups.end());
    if (const Value* contacts = next.document.find("contacts")) {
      if (Value* earlier = all.document.find("contacts"))
        earlier->children.insert(earlier->children.end(), contacts->children.begin(), contacts->children.end());
      else
        all.document.children.push_back(*contacts);
    }
    for (std::size_t axis = 0; axis < all.first_with_coordinate.size(); ++axis)
      if (!all.first_with_coordinate[axis]) all.first_with_coordinate[axis] = next.first_with_coordinate[axis];
  }
  return all;
}

}  // namespace lobatto
