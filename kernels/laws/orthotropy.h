// Orthotropic materials, and their coefficient laws (kernels/laws/coefficients.h).
#pragma once

#include "kernels/laws/anisotropic_elasticity.h"
#include "kernels/laws/coefficients.h"
#include "kernels/matrix3.h"

namespace lobatto::kernels {

/// The columns of an orthotropic material's row of expressions. The stiffness depends on those before the expansion.
enum OrthotropicColumn {
  orthotropic_young = 0,        ///< x, y, z
  orthotropic_poisson = 3,      ///< xy, yz, xz; that of xy is the contraction along y under a pull along x
  orthotropic_shear = 6,        ///< xy, yz, xz
  orthotropic_first_axis = 9,   ///< along the material's x
  orthotropic_other_axis = 12,  ///< leans towards its y; or, for cylindrical axes, is along its z
  orthotropic_is_cylindrical = 15,
  orthotropic_has_shear,  ///< if 0, the shear moduli follow from the others as in an isotropic material
  orthotropic_plane_stress,
  orthotropic_expansion,  ///< x, y, z
  orthotropic_temperature = orthotropic_expansion + 3,
  orthotropic_reference,
  orthotropic_columns
};

/// An orthotropic material at one point, in the axes of the mesh. Tensors are in the order of Strains.
struct Orthotropy {
  Vector3<double> axes[3];
  double stiffness[6][6];  ///< in plane stress it allows for the thickness's change, and has no zz
  double thinning[6];      ///< in plane stress, the contraction across the sheet for each elastic strain in it
  bool has_axes;           ///< false if the given directions span no plane; `axes` are then made up
  bool is_definite;

  /// row(column) gives the value of an OrthotropicColumn.
  template <class Row>
  LOBATTO_HD explicit Orthotropy(const Row& row) : axes{}, stiffness{}, thinning{} {
    find_axes(three(row, orthotropic_first_axis), three(row, orthotropic_other_axis),
              row(orthotropic_is_cylindrical) != 0);
    const Vector3<double> young = three(row, orthotropic_young), poisson = three(row, orthotropic_poisson);
    Vector3<double> shear = three(row, orthotropic_shear);
    if (row(orthotropic_has_shear) == 0) shear[0] = shear[1] = shear[2] = young[0] / (2 + 2 * poisson[0]);
    find_stiffness(young, poisson, shear);
    if (row(orthotropic_plane_stress) != 0) free_thickness();
  }

  template <class Row>
  LOBATTO_HD void thermal_strain(const Row& row, double* strain) const {
    const Vector3<double> expansion = three(row, orthotropic_expansion);
    const bool expands = expansion[0] != 0 || expansion[1] != 0 || expansion[2] != 0;
    const double rise = expands ? row(orthotropic_temperature) - row(orthotropic_reference) : 0;
    for (int k = 0; k < 6; ++k) {
      strain[k] = 0;
      for (int a = 0; a < 3; ++a) strain[k] += (k < 3 ? 1 : 2) * rise * expansion[a] * dyad(a, a, k);
    }
  }

  LOBATTO_HD double stress(int k, const double* strain) const {
    double sum = 0;
    for (int l = 0; l < 6; ++l) sum += stiffness[k][l] * strain[l];
    return sum;
  }

 private:
  template <class Row>
  static LOBATTO_HD Vector3<double> three(const Row& row, int first) {
    return {{row(first), row(first + 1), row(first + 2)}};
  }

  static LOBATTO_HD Vector3<double> unit(const Vector3<double>& v) { return 1 / sqrt(dot(v, v)) * v; }

  /// Entry k of the symmetric part of the product of axis a and axis b.
  LOBATTO_HD double dyad(int a, int b, int k) const {
    const int i = k % 3, j = k < 3 ? k : (k + 1) % 3;
    return (axes[a][i] * axes[b][j] + axes[a][j] * axes[b][i]) / 2;
  }

  /// On the axis of a cylinder any direction is radial.
  LOBATTO_HD void find_axes(const Vector3<double>& first, const Vector3<double>& other, bool is_cylindrical) {
    const Vector3<double> normal = cross(first, other);
    const bool spans = dot(normal, normal) > 1e-12 * dot(first, first) * dot(other, other);
    has_axes = spans || is_cylindrical;
    axes[2] = is_cylindrical ? other : spans ? unit(normal) : Vector3<double>{{0, 0, 1}};
    const Vector3<double> any = fabs(axes[2][0]) < 0.9 ? Vector3<double>{{1, 0, 0}} : Vector3<double>{{0, 1, 0}};
    axes[1] = unit(cross(axes[2], spans ? first : any));
    axes[0] = cross(axes[1], axes[2]);
  }

  LOBATTO_HD void find_stiffness(const Vector3<double>& young, const Vector3<double>& poisson,
                                 const Vector3<double>& shear) {
    // Relative to the first modulus, so that no product overflows.
    const double y = young[0] / young[1], z = young[0] / young[2];
    const double compliance[6] = {1, -poisson[0], -poisson[2], y, -poisson[1] * y, z};
    is_definite = young[0] > 0 && is_positive_definite(compliance) && shear[0] > 0 && shear[1] > 0 && shear[2] > 0;
    const Matrix3<double> normal = young[0] * Matrix3<double>::symmetric(compliance).inverse();
    for (int a = 0; a < 3; ++a) {
      double along[6], pulled[6], across[6];
      for (int k = 0; k < 6; ++k) {
        along[k] = dyad(a, a, k);
        pulled[k] = normal[a][0] * dyad(0, 0, k) + normal[a][1] * dyad(1, 1, k) + normal[a][2] * dyad(2, 2, k);
        across[k] = 2 * dyad(a, (a + 1) % 3, k);
      }
      for (int k = 0; k < 6; ++k)
        for (int l = 0; l < 6; ++l) stiffness[k][l] += along[k] * pulled[l] + shear[a] * across[k] * across[l];
    }
  }

  LOBATTO_HD void free_thickness() {
    double across[6];
    for (int k = 0; k < 6; ++k) {
      across[k] = stiffness[2][k];
      thinning[k] = k == 2 ? 0 : stiffness[2][k] / stiffness[2][2];
    }
    for (int k = 0; k < 6; ++k)
      for (int l = 0; l < 6; ++l) stiffness[k][l] = k == 2 || l == 2 ? 0 : stiffness[k][l] - across[k] * thinning[l];
  }
};

/// Sets the factors of kernels/laws/anisotropic_elasticity.h, times `weight`.
template <int dim, bool has_hoop>
LOBATTO_HD void anisotropic_factors(const Frame<dim>& frame, [[maybe_unused]] double radius, const Orthotropy& material,
                                    double weight, double* factors) {
  using Layout = Strains<dim, has_hoop>;
  const double modulus = material.stiffness[0][0];
  const double root = sqrt(material.is_definite && material.has_axes ? weight * modulus * frame.measure : -1.0);
  for (int n = 0; n < dim * dim; ++n) factors[n] = root * frame.duals[n / dim][n % dim];
  for (int k = 0; k < Layout::count; ++k)
    for (int l = k; l < Layout::count; ++l)
      factors[Layout::first_modulus + symmetric_index(Layout::count, k, l)] =
          material.stiffness[Layout::among_all(k)][Layout::among_all(l)] / modulus;
  if constexpr (has_hoop) factors[Layout::hoop_factor] = root / radius;
}

/// The point data of StoredAnisotropicElasticity.
template <int dim, bool has_hoop>
struct OrthotropicFactors : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/orthotropy.h";
  using Base = CoefficientLaw<dim>;
  using Factors = PointData<Strains<dim, has_hoop>::factor_count>;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Factors> factors) const {
    const typename Base::Site site(this->table, position, cell);
    anisotropic_factors<dim, has_hoop>(site.frame(), site.position()[0], Orthotropy(site), this->scale * point.weight(),
                                       factors.numbers);
  }
};

/// The integral of strain v : C : thermal strain.
template <int dim, bool has_hoop>
struct OrthotropicThermalLoad : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/orthotropy.h";
  using Base = CoefficientLaw<dim>;
  using V = Displacement<dim, has_hoop>;
  using Outputs = Fields<V>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, V> v) const {
    const typename Base::Site site(this->table, position, cell);
    const Orthotropy material(site);
    double strain[6], stress[6];
    material.thermal_strain(site, strain);
    const double factor = this->scale * point.weight() * site.frame().measure;
    for (int k = 0; k < 6; ++k) stress[k] = factor * material.stress(k, strain);
    for (int n = 0; n < dim * dim; ++n) {
      double& sum = v.derivative(n / dim, n % dim);
      sum = 0;
      for (int j = 0; j < dim; ++j) sum += stress[Strains<3, false>::of(n % dim, j)] * site.frame().duals[n / dim][j];
    }
    if constexpr (has_hoop) {
      v.value(0) = stress[2] / site.position()[0];
      v.value(1) = 0;
    }
  }
};

}  // namespace lobatto::kernels
