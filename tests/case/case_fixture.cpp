#include "case/case_fixture.h"

namespace lobatto::test {

const std::string full_case = R"yaml(mesh:
  file: meshes/heat sink.msh
  scale: mm
  refine: 2
  periodic: true
degree: 4
quadrature: 7
parameters: {hot: ambient + 10, ambient: 293.15, mm: 1e-3}
materials:
  - groups: [fins, 7]
    conductivity: [[2, 0.5], [0.5, 3]]
    power: 5 * cos(0)
  - groups: 'base: lower #1'
    conductivity: [4, 5 + x]
    reaction: 0.25
  - conductivity: "x < 1 ? 2 : max(y, 3)"
    source: 2e7 * exp(-(x^2 + y^2) / 1e-4)
boundaries:
  - {groups: inlet, temperature: hot}
  - groups:
      - skin
      - "null"
    heat_flux: -y
    convection: {coefficient: 25, ambient: ambient}
  - {groups: 3, power: 2}
exact: sin(pi * x)
solver: {rtol: 1e-11, max_iterations: 1e3, krylov: petsc, preconditioner: amg, precision: double, deterministic: true, smoother: schwarz}
report:
  Sensor: {at: [10 * mm, 0], probe: heat_flux_x, groups: fins}
  hot spot: {max: temperature}
  cold: {min: temperature}
  average: {mean: heat_flux_magnitude, groups: [fins, skin]}
  total: {integral: heat_flux}
  lost: {heat_flow: skin}
  energy: {energy: all}
  Energy: {energy: [all]}
output: {fields: [heat_flux], matrix: true}
)yaml";

Case CaseFixture::read(const std::string& text, const std::vector<std::string>& overrides) const {
  return read_case(folder.write("case.yaml", text), overrides, Communicator::world());
}

void CaseFixture::expect_refused(const std::string& text, int line, const std::string& words) const {
  SCOPED_TRACE(text.substr(0, 300));
  const std::string message = refusal([&] { read(text); });
  const std::string file = (folder.path() / "case.yaml").string();
  EXPECT_THAT(message,
              testing::StartsWith(file + (line > 0 ? ":" : "") + (line > 0 ? std::to_string(line) : "") + ": error: "));
  EXPECT_THAT(message, testing::HasSubstr(words));
}

}  // namespace lobatto::test
