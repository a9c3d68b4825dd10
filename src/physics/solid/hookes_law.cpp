// Linear elasticity on the host, for fields and reports.
#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernels/laws/solid_coefficients.h"
#include "model/fields/solution_sampler.h"
#include "physics/solid/fields.h"
#include "physics/solid/orthotropic_material.h"

namespace lobatto {
namespace {

/// A material at one point. T is double or Lanes.
template <class T>
struct HookeanPoint {
  T mu, lambda;
  T thermal_strain;
  T thermal_pressure;
  T thinning;  ///< in plane stress, the strain across the sheet for each unit of strain in it

  /// `g` is as DisplacementGradient. The tensors are as SymmetricTensor. Returns the energy.
  LOBATTO_HD T respond(const std::array<T, 3>* g, bool plane_stress, T* strain, T* stress) const {
    for (int k = 0; k < 3; ++k) strain[k] = g[k][k];
    strain[3] = 0.5 * (g[0][1] + g[1][0]);
    strain[4] = 0.5 * (g[1][2] + g[2][1]);
    strain[5] = 0.5 * (g[0][2] + g[2][0]);
    const T mean = lambda * (strain[0] + strain[1] + strain[2]) - thermal_pressure;
    for (int k = 0; k < 3; ++k) {
      stress[k] = 2 * mu * strain[k] + mean;
      stress[3 + k] = 2 * mu * strain[3 + k];
    }
    if (plane_stress) {
      stress[2] = 0;
      strain[2] = thermal_strain - thinning * (strain[0] + strain[1] - 2 * thermal_strain);
    }
    T energy = 0;
    for (int k = 0; k < 3; ++k)
      energy += 0.5 * stress[k] * (strain[k] - thermal_strain) + stress[3 + k] * strain[3 + k];
    return energy;
  }
};

HookeanPoint<double> hookean_point(const SolidMaterial& material, bool plane_stress, const Point& at,
                                   const LoadLevel& level) {
  const double poisson = material.poisson(at, level.time);
  const kernels::ElasticModuli moduli = kernels::elastic_moduli(material.young(at, level.time), poisson, plane_stress);
  const double thermal = material.expansion.is_zero() ? 0 : level.factor * material.thermal_strain(at, level.time);
  return {moduli.mu, moduli.lambda, thermal, moduli.thermal * thermal, poisson / (1 - poisson)};
}

/// The pressure unknown's share of the stress acts as a thermal one does.
Response mixed_response(const SolidMaterial& material, const MaterialPoint& point, double pressure) {
  const double time = point.level.time;
  const kernels::ElasticModuli kept =
      kernels::kept_moduli(material.young(point.at, time), material.poisson(point.at, time));
  const double thermal =
      material.expansion.is_zero() ? 0 : point.level.factor * material.thermal_strain(point.at, time);
  Response response;
  response.energy = HookeanPoint<double>{kept.mu, kept.lambda, thermal, kept.thermal * thermal - pressure, 0}.respond(
      point.gradient.data(), false, response.strain.data(), response.stress.data());
  return response;
}

/// The materials of the cells in the lanes. Those that are uniform are evaluated once.
class HookeanLanes {
 public:
  explicit HookeanLanes(const SolidModel& model) : model_(&model) {
    for (const SolidMaterial& material : model.materials) {
      const auto any = [&](const auto& test) {
        return test(material.young) || test(material.poisson) || test(material.expansion) ||
               test(material.temperature) || test(material.reference_temperature);
      };
      const bool varies = any([](const Expression& value) { return !value.is_constant(); });
      uniform_.push_back(varies ? std::nullopt : std::optional(hookean_point(material, model.plane_stress, {}, {1})));
    }
  }

  const SolidModel& model() const { return *model_; }

  /// Returns whether any of the materials is different at other points.
  [[gnu::noinline]] bool evaluate(SolutionSampler& solution, std::size_t point, HookeanPoint<Lanes>& all) const {
    bool varies = false;
    HookeanPoint<double> one{};
    const LoadLevel level = model_->level_at(solution.time());
    for (int lane = 0; lane < lane_count; ++lane) {
      const int index = model_->material_of[solution.block()][solution.cells()[lane]];
      varies = varies || !uniform_[index];
      if (uniform_[index])
        one = *uniform_[index];
      else if (lane < solution.cells().count)
        one = hookean_point(model_->materials[index], model_->plane_stress, solution.positions(lane)[point],
                            {1, level.time});
      all.mu.lane[lane] = one.mu;
      all.lambda.lane[lane] = one.lambda;
      all.thermal_strain.lane[lane] = level.factor * one.thermal_strain;
      all.thermal_pressure.lane[lane] = level.factor * one.thermal_pressure;
      all.thinning.lane[lane] = one.thinning;
    }
    return varies;
  }

 private:
  const SolidModel* model_;
  std::vector<std::optional<HookeanPoint<double>>> uniform_;  ///< [material]
};

[[gnu::noinline]] void find_hoop_strains(const SolidModel& model, SolutionSampler& solution, std::size_t point,
                                         Lanes& strains) {
  const Lanes& radius = solution.map().positions()[3 * point];
  const Lanes& radial = solution.values()[2 * point];
  const Lanes& slope = solution.gradients()[2 * point][0];
  for (int lane = 0; lane < lane_count; ++lane)
    strains.lane[lane] = model.hoop_strain(radius.lane[lane], radial.lane[lane], slope.lane[lane]);
}

template <Quantity quantity>
LOBATTO_HD void find_quantity(const HookeanLanes& materials, SolutionSampler& solution, Lanes* result) {
  const LanePoint* gradients = solution.gradients().data();
  const std::size_t dimension = solution.components(), count = solution.point_count();
  const bool plane_stress = materials.model().plane_stress, has_hoop = materials.model().is_axisymmetric();
  HookeanPoint<Lanes> material;
  bool varies = true;
  LanePoint padded[3] = {};
  for (std::size_t point = 0; point < count; ++point, gradients += dimension) {
    if (varies) varies = materials.evaluate(solution, point, material);
    for (std::size_t i = 0; dimension < 3 && i < dimension; ++i) padded[i] = gradients[i];
    if (has_hoop) find_hoop_strains(materials.model(), solution, point, padded[2][2]);
    Lanes strain[6], stress[6];
    const Lanes energy = material.respond(dimension < 3 ? padded : gradients, plane_stress, strain, stress);
    if constexpr (quantity == Quantity::energy) *result++ = energy;
    for (int k = 0; quantity != Quantity::energy && k < 6; ++k)
      *result++ = quantity == Quantity::stress ? stress[k] : strain[k];
  }
}

LOBATTO_IN_LANES void find_responses(const HookeanLanes& materials, Quantity quantity, SolutionSampler& solution,
                                     Lanes* result) {
  if (quantity == Quantity::stress) find_quantity<Quantity::stress>(materials, solution, result);
  if (quantity == Quantity::strain) find_quantity<Quantity::strain>(materials, solution, result);
  if (quantity == Quantity::energy) find_quantity<Quantity::energy>(materials, solution, result);
}

struct OrthotropicPoint {
  OrthotropicPoint(std::span<const Expression> row, const Point& at, double time = 0)
      : material(row_at(row, at, time)) {
    material.thermal_strain(row_at(row, at, time), thermal.data());
  }

  Response respond(const MaterialPoint& point, bool plane_stress) const {
    const DisplacementGradient& g = point.gradient;
    // With engineering shears, until the end.
    SymmetricTensor elastic{g[0][0], g[1][1], g[2][2], g[0][1] + g[1][0], g[1][2] + g[2][1], g[0][2] + g[2][0]};
    Response response{.strain = elastic};
    for (int k = 0; k < 6; ++k) elastic[k] -= point.level.factor * thermal[k];
    if (plane_stress) response.strain[2] = point.level.factor * thermal[2];
    for (int k = 0; k < 6; ++k) {
      response.stress[k] = material.stress(k, elastic.data());
      response.energy += response.stress[k] * elastic[k] / 2;
      response.strain[2] -= material.thinning[k] * elastic[k];
      if (k >= 3) response.strain[k] /= 2;
    }
    return response;
  }

  kernels::Orthotropy material;
  SymmetricTensor thermal{};
};

/// [material]: the orthotropic materials that are the same everywhere.
std::vector<std::optional<OrthotropicPoint>> uniform_orthotropies(const SolidModel& model) {
  std::vector<std::optional<OrthotropicPoint>> uniform(model.materials.size());
  for (std::size_t i = 0; i < uniform.size(); ++i)
    if (const std::vector<Expression>& row = model.materials[i].orthotropy; !row.empty() && all_constant(row))
      uniform[i].emplace(row, Point{});
  return uniform;
}

}  // namespace

SolidLaw hookes_law(const SolidModel& model) {
  const auto respond = [&model, uniform = uniform_orthotropies(model)](const MaterialPoint& point) {
    const SolidMaterial& material = model.materials[point.material];
    if (const std::optional<OrthotropicPoint>& known = uniform[point.material])
      return known->respond(point, model.plane_stress);
    if (!material.orthotropy.empty())
      return OrthotropicPoint(material.orthotropy, point.at, point.level.time).respond(point, model.plane_stress);
    if (const std::optional<double> pressure = point.pressure()) return mixed_response(material, point, *pressure);
    Response response;
    response.energy =
        hookean_point(material, model.plane_stress, point.at, point.level)
            .respond(point.gradient.data(), model.plane_stress, response.strain.data(), response.stress.data());
    return response;
  };
  const auto is_orthotropic = [](const SolidMaterial& material) { return !material.orthotropy.empty(); };
  if (std::ranges::any_of(model.materials, is_orthotropic)) return {.respond = respond};
  const auto in_lanes = [materials = std::make_shared<const HookeanLanes>(model)](
                            Quantity quantity, SolutionSampler& solution, std::span<Lanes> result) {
    find_responses(*materials, quantity, solution, result.data());
  };
  return {.respond = respond, .respond_in_lanes = in_lanes};
}

}  // namespace lobatto
