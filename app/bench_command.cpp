#include <fmt/core.h>

#include <cmath>

#include "base/log.h"
#include "commands.h"
#include "problem/bench/bake_off.h"
#include "problem/bench/timing.h"
#include "problem/bench/tuning.h"
#include "solvers/conjugate_gradients.h"

namespace lobatto {
namespace {

double time_apply(Operator<double>& matrix) {
  Dofs& dofs = matrix.test();
  const Array<double> x = dofs.noise<double>();
  Array<double> y = dofs.zeros<double>();
  return median_seconds(dofs.backend(), [&] { matrix.apply(x, y); });
}

double time_cg_iteration(Operator<double>& matrix) {
  Dofs& dofs = matrix.test();
  const Array<double> solution = dofs.noise<double>();
  Array<double> x = dofs.zeros<double>();
  Array<double> r = dofs.zeros<double>();
  ConjugateGradients cg(matrix, nullptr);
  const auto start = [&] {
    matrix.apply(solution, r);
    cg.restart(std::sqrt(dofs.dot(r, r)));
    cg.iterate(x, r);  // the first iteration does less than the others
  };
  return median_seconds(
      dofs.backend(), [&] { cg.iterate(x, r); }, Timing::thorough, start);
}

std::string json_subject(const BakeOffSpec& spec) {
  if (spec.solid.empty()) return fmt::format(R"("bp": {})", spec.problem);
  return fmt::format(R"("bp": null, "solid": "{}", "quadrature": {})", spec.solid, spec.solid_points);
}

Shape shape_named(const std::string& name) {
  for (const Shape shape : {Shape::triangle, Shape::quadrilateral, Shape::tetrahedron})
    if (name == name_of(shape)) return shape;
  return Shape::hexahedron;
}

}  // namespace

ExitStatus bench_command(const BenchOptions& options) {
  const auto backend = open_backend(options.backend, Communicator::world());
  const Shape shape = shape_named(options.shape);
  std::string records;
  const bool is_solid = !options.solid.empty();
  for (const int problem : is_solid ? std::vector{4} : options.problems)
    for (const int degree : options.degrees) {
      BakeOffSpec spec{problem, degree, options.dofs, shape, options.geometry == "stored"};
      spec.cloud = {options.points, options.cell_points, options.crowded};
      spec.solid = options.solid;
      spec.solid_points = options.quadrature > 0 ? options.quadrature : degree + 2;
      if (options.tune) tune_block_shapes(spec, *backend);
      const BakeOff bake_off(spec, *backend);
      Operator<double> matrix(bake_off.form());
      bake_off.verify([&](const Array<double>& x, Array<double>& y) { matrix.apply(x, y); });
      const double seconds = options.mode == "cg" ? time_cg_iteration(matrix) : time_apply(matrix);
      const Index dofs = matrix.test().global_size();
      const double rate = static_cast<double>(dofs) / seconds / 1e9;
      if (!options.json && records.empty())
        log::info(fmt::format(
            "{} on {}; {}, geometry {}, mode {}\n{:>4}  degree         DoFs      seconds   GDoF/s{}", backend->name(),
            backend->device().name(), is_solid ? options.solid + ", " + options.shape : options.shape, options.geometry,
            options.mode, is_solid ? "q" : "bp", options.points > 0 ? "       points Gpoints/s" : ""));
      const Index points = bake_off.points();
      const double point_rate = static_cast<double>(points) / seconds / 1e9;
      if (!options.json)
        log::info(fmt::format("{:4} {:7} {:12} {:12.4e} {:8.4g}{}", is_solid ? spec.solid_points : problem, degree,
                              dofs, seconds, rate,
                              points > 0 ? fmt::format(" {:12} {:9.4g}", points, point_rate) : ""));
      records +=
          fmt::format(R"({}  {{{}, "degree": {}, "dofs": {}, "backend": "{}", "shape": "{}", "geometry": "{}", )"
                      R"("mode": "{}", "seconds": {}, "gdofs_per_second": {}, "device_bytes": {}{}}})",
                      records.empty() ? "" : ",\n", json_subject(spec), degree, dofs, matrix.strategies()[0],
                      options.shape, options.geometry, options.mode, seconds, rate, backend->device().peak_bytes(),
                      points > 0 ? fmt::format(R"(, "points": {}, "gpoints_per_second": {})", points, point_rate) : "");
    }
  if (options.json) log::info("[\n" + records + "\n]");
  return ExitStatus::done;
}

}  // namespace lobatto
