#include <fmt/core.h>

#include <cmath>

#include "backends/choice/open_backend.h"
#include "base/log.h"
#include "bench/bake_off.h"
#include "bench/timing.h"
#include "bench/tuning.h"
#include "commands.h"
#include "solvers/krylov/conjugate_gradients.h"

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

struct Measurement {
  Index dofs;
  Index points;
  double seconds;

  double rate(Index count) const { return static_cast<double>(count) / seconds / 1e9; }
};

std::string table_heading(const BenchOptions& options, Backend& backend) {
  const bool is_solid = !options.solid.empty();
  return fmt::format("{} on {}; {}, geometry {}, mode {}\n{:>4}  degree         DoFs      seconds   GDoF/s{}",
                     backend.name(), backend.device().name(),
                     is_solid ? options.solid + ", " + options.shape : options.shape, options.geometry, options.mode,
                     is_solid ? "q" : "bp", options.points > 0 ? "       points Gpoints/s" : "");
}

std::string table_row(const BakeOffSpec& spec, const Measurement& measured) {
  const auto [dofs, points, seconds] = measured;
  return fmt::format("{:4} {:7} {:12} {:12.4e} {:8.4g}{}", spec.solid.empty() ? spec.problem : spec.solid_points,
                     spec.degree, dofs, seconds, measured.rate(dofs),
                     points > 0 ? fmt::format(" {:12} {:9.4g}", points, measured.rate(points)) : "");
}

std::string json_record(const BenchOptions& options, const BakeOffSpec& spec, const Measurement& measured,
                        Operator<double>& matrix) {
  const auto [dofs, points, seconds] = measured;
  return fmt::format(
      R"(  {{{}, "degree": {}, "dofs": {}, "backend": "{}", "shape": "{}", "geometry": "{}", )"
      R"("mode": "{}", "seconds": {}, "gdofs_per_second": {}, "device_bytes": {}{}}})",
      json_subject(spec), spec.degree, dofs, matrix.strategies()[0], options.shape, options.geometry, options.mode,
      seconds, measured.rate(dofs), matrix.test().device().peak_bytes(),
      points > 0 ? fmt::format(R"(, "points": {}, "gpoints_per_second": {})", points, measured.rate(points)) : "");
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
      const Measurement measured{matrix.test().global_size(), bake_off.points(), seconds};
      if (!options.json && records.empty()) log::info(table_heading(options, *backend));
      if (!options.json) log::info(table_row(spec, measured));
      if (!records.empty()) records += ",\n";
      records += json_record(options, spec, measured, matrix);
    }
  if (options.json) log::info("[\n" + records + "\n]");
  return ExitStatus::done;
}

}  // namespace lobatto
