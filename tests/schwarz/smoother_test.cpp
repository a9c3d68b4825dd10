#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "backends/choice/open_backend.h"
#include "cases.h"
#include "solvers/multigrid.h"
#include "solvers/schwarz/box_basis.h"
#include "solvers/schwarz/choice.h"
#include "solvers/schwarz/schwarz.h"

namespace lobatto::test {
namespace {

constexpr SmootherKind jacobi = SmootherKind::jacobi;
constexpr SmootherKind schwarz_kind = SmootherKind::schwarz;
const Grid cubes{{3, 3, 2}, {Shape::hexahedron}};
const Grid squares{{5, 6, 1}, {Shape::quadrilateral}};

TEST(BoxModes, StartFromTheHalfSineOfTheGrownCell) {
  for (int degree = 4; degree <= 12; ++degree) {
    const std::vector<Point> modes = schwarz::box_modes(1, degree).rule.factor.points;
    const double lowest = (*std::min_element(modes.begin(), modes.end()))[0];
    // Held at 0 between the first and the third node beyond each face.
    const std::vector<Point> nodes = gauss_lobatto(degree + 1).points;
    EXPECT_LT(M_PI / std::sqrt(lowest), 1 + 2 * nodes[3][0]) << degree;
    EXPECT_GT(M_PI / std::sqrt(lowest), 1 + 2 * nodes[1][0]) << degree;
  }
}

TEST(ParallelSchwarz, MakesASymmetricPositiveCycle) {
  const auto backend = open_backend("cpu/ref", Communicator::world());
  const Mesh mesh = turned_mesh(cubes);
  HeatCase input = heated_case(5, schwarz_kind);
  input.boundaries = {fixed_at({"xmin"}, "0"), convecting({"ymax"}, "20", "0")};
  const System system(input, mesh, *backend);
  const auto cycle = make_multigrid(
      system.form, [&](int degree) { return degree == 5 ? system.form : system.forms.coarse_matrix(degree, 7); },
      Precision::fp64, {3});
  cycle->prepare();

  Dofs& dofs = *system.form.test;
  const Array<double> u = dofs.noise<double>();
  std::vector<double> squared = u.download();
  for (double& entry : squared) entry *= entry;
  const Array<double> v(dofs.device(), squared);
  Array<double> of_u = dofs.zeros<double>();
  Array<double> of_v = dofs.zeros<double>();
  cycle->apply(u, 1, of_u);
  cycle->apply(v, 1, of_v);
  const double size = std::sqrt(dofs.dot(u, of_u)) * std::sqrt(dofs.dot(v, of_v));
  EXPECT_GT(size, 0);
  EXPECT_NEAR(dofs.dot(v, of_u), dofs.dot(u, of_v), 1e-11 * size);
}

template <class Real>
std::vector<Real> smoothed_noise(Backend& backend, const Mesh& mesh, int degree) {
  const System system(heated_case(degree, schwarz_kind), mesh, backend);
  Schwarz<Real> smoother(system.form, 2);
  smoother.prepare(6);
  const Array<Real> b = system.form.test->noise<Real>();
  Array<Real> x = system.form.test->zeros<Real>();
  smoother.smooth_from_zero(b, x);
  smoother.smooth(b, x);
  EXPECT_TRUE(backend.fallbacks().empty());
  return x.download();
}

template <class Real>
void expect_as_reference(Backend& backend, const Grid& grid, int degree, double tolerance) {
  SCOPED_TRACE(backend.name() + " at degree " + std::to_string(degree));
  const Mesh mesh = turned_mesh(grid);
  const auto expected = smoothed_noise<double>(*open_backend("cpu/ref", mesh.communicator), mesh, degree);
  const auto found = smoothed_noise<Real>(backend, mesh, degree);
  double largest = 0;
  for (const double entry : expected) largest = std::max(largest, std::abs(entry));
  EXPECT_GT(mesh.communicator.max(largest), 0);
  EXPECT_THAT(std::vector<double>(found.begin(), found.end()),
              testing::Pointwise(testing::DoubleNear(tolerance * largest), expected));
}

TEST(ParallelSchwarz, AgreesWithTheReferenceOnTheCpu) {
  const auto backend = open_backend("cpu", Communicator::world());
  expect_as_reference<float>(*backend, squares, 4, 2e-5);
  expect_as_reference<double>(*backend, cubes, 3, 1e-12);
}

TEST(ParallelSchwarz, AgreesWithTheReferenceOnAGpuAndRepeatsInFixedOrder) {
  const auto backend = open_backend("hip/gen", Communicator::world());
  expect_as_reference<float>(*backend, cubes, 4, 2e-5);
  backend->require_fixed_order(true);
  expect_as_reference<float>(*backend, cubes, 4, 2e-5);
  const Mesh mesh = turned_mesh(cubes);
  EXPECT_EQ(smoothed_noise<float>(*backend, mesh, 4), smoothed_noise<float>(*backend, mesh, 4));
}

TEST(ParallelSchwarz, BeatsJacobiOnKershawOnAnyNumberOfRanks) {
  const HeatCase input = heated_case(4, SmootherKind::automatic);
  const int iterations = iterations_of(input, kershaw_mesh(4, 0.3));
  EXPECT_LE(iterations, 16);
  EXPECT_NEAR(iterations, iterations_of(input, kershaw_mesh(4, 0.3, Communicator::self())), 1);
  EXPECT_GT(iterations_of(heated_case(4, jacobi), kershaw_mesh(4, 0.3)), iterations + 5);
}

TEST(ParallelSchwarz, ConvergesAtEveryDegreeOnTurnedCurvedCells) {
  const Mesh mesh = turned_mesh(squares);
  for (int degree = 2; degree <= 12; ++degree)
    EXPECT_LE(iterations_of(heated_case(degree, schwarz_kind), mesh), 9 + 3 * degree / 2) << degree;
  EXPECT_LE(iterations_of(heated_case(5, schwarz_kind), turned_mesh(cubes)), 11);
  EXPECT_LE(iterations_of(heated_case(6, schwarz_kind), make_mesh({{{7, 1, 1}, {Shape::line}}})), 10);
}

TEST(ParallelSchwarz, CopesWithCoefficientsAndBoundaries) {
  const Mesh mesh = turned_mesh(cubes);
  const auto expect_at_most = [&](int iterations, const char* what, const std::function<void(HeatCase&)>& change) {
    HeatCase input = heated_case(4, schwarz_kind);
    change(input);
    EXPECT_LE(iterations_of(input, mesh), iterations) << what;
  };
  for (const char* jump : {"1e6", "1e-6"})
    expect_at_most(14, jump, [&](HeatCase& input) { input.materials.push_back(material({"left"}, jump)); });
  for (const char* reaction : {"30", "1e9"})
    expect_at_most(11, reaction, [&](HeatCase& input) { input.materials[0].reaction = formula(reaction); });
  for (const char* convection : {"0.01", "1e7"})
    expect_at_most(21, convection,
                   [&](HeatCase& input) { input.boundaries = {convecting({"xmax"}, convection, "1")}; });
  expect_at_most(18, "fixed inside", [](HeatCase& input) { input.boundaries = {fixed_at({"middle", "origin"}, "1")}; });
  expect_at_most(11, "FP64", [](HeatCase& input) { input.solver.mixed_precision = false; });
  expect_at_most(11, "anisotropic", [](HeatCase& input) {
    input.materials[0].conductivity.entries = {formula("300"), formula("1 + x"), formula("exp(z)")};
    input.materials[0].conductivity.rank = 1;
  });
}

class ParallelSmootherChoice : public testing::Test {
 protected:
  SmootherKind choice(const Mesh& mesh, SmootherKind wanted = SmootherKind::automatic) {
    return choose_smoother(System(input, mesh, *backend).form, wanted).is_schwarz() ? schwarz_kind : jacobi;
  }

  std::unique_ptr<Backend> backend = open_backend("cpu/ref", Communicator::world());
  HeatCase input = heated_case(4, SmootherKind::automatic);
};

TEST_F(ParallelSmootherChoice, FollowsTheCellsUnlessTold) {
  EXPECT_EQ(choice(kershaw_mesh(6, 1)), jacobi);
  EXPECT_EQ(choice(kershaw_mesh(6, 1), schwarz_kind), schwarz_kind);
  EXPECT_EQ(choice(kershaw_mesh(6, 0.3)), schwarz_kind);
  EXPECT_EQ(choice(kershaw_mesh(6, 0.3), jacobi), jacobi);
  EXPECT_EQ(choice(turned_mesh(squares)), schwarz_kind);
  EXPECT_TRUE(backend->fallbacks().empty());
}

TEST_F(ParallelSmootherChoice, SeesAnisotropyUnlessReactionDrownsIt) {
  input.materials[0].conductivity.entries = {formula("1"), formula("1"), formula("200")};
  input.materials[0].conductivity.rank = 1;
  EXPECT_EQ(choice(kershaw_mesh(6, 1)), schwarz_kind);
  input.materials[0].reaction = formula("1e8");
  EXPECT_EQ(choice(kershaw_mesh(6, 1)), jacobi);
}

TEST_F(ParallelSmootherChoice, AnnouncesThatOtherShapesGetJacobi) {
  const Mesh mesh = turned_mesh({{2, 2, 1}, {Shape::quadrilateral, Shape::triangle}});
  EXPECT_EQ(choice(mesh), jacobi);
  EXPECT_TRUE(backend->fallbacks().empty());
  EXPECT_EQ(choice(mesh, schwarz_kind), jacobi);
  EXPECT_THAT(backend->fallbacks(), testing::ElementsAre(testing::HasSubstr("cannot serve tri cells")));
}

}  // namespace
}  // namespace lobatto::test
