#include "model/interfaces/moment_correction.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "base/exchange.h"
#include "base/large_vector.h"
#include "mesh/geometry/vectors.h"
#include "mesh/pairing/tied_faces.h"

namespace lobatto {
namespace {

constexpr double least_hat = 1e-9;
constexpr double negligible_defect = 1e-13;

double inner(const dense::Row& a, const dense::Row& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void scale_row(dense::Row& row, double factor) {
  for (double& entry : row) entry *= factor;
}

/// A face, as one of its vertices has it.
struct FaceCorner {
  const TiedFace* face = nullptr;
  int node = 0;    ///< the vertex's
  dense::Row hat;  ///< [node]: the vertex's function of degree 1, which shares out the nodes' defects

  const FaceProjection& projection() const { return face->projection; }
  int size() const { return static_cast<int>(hat.size()); }
};

/// A slave, and the integral of its shape function.
struct Donor {
  std::int64_t node = -1;
  double integral = 0;
};

/// The faces around a vertex that lie on one side of any crease.
struct SmoothSector {
  std::vector<FaceCorner> corners;
  Point normal{};

  /// Those anywhere on its faces.
  std::vector<Donor> donors() const {
    std::map<std::int64_t, double> integrals;
    for (const FaceCorner& corner : corners)
      for (int node = 0; node < corner.size(); ++node)
        // The vertices of quadratic triangles have no integral.
        if (const TiedNode& one = corner.face->nodes[node];
            one.corrects && one.integral > 0.1 * corner.projection().mass[node][node])
          integrals[corner.projection().nodes[node]] = one.integral;
    std::vector<Donor> all;
    all.reserve(integrals.size());
    for (const auto& [node, integral] : integrals) all.push_back({node, integral});
    return all;
  }
};

/// What no node near a vertex can make up for: the integral of the defect.
struct Shortfall {
  Point normal{};
  std::vector<std::int64_t> neighbours;  ///< vertices
  std::vector<std::int64_t> columns;
  dense::Row integral;

  void give_to(std::span<const Donor> donors, std::vector<MortarTerm>& terms) const {
    double squares = 0;
    for (const Donor& donor : donors) squares += donor.integral * donor.integral;
    for (const Donor& donor : donors)
      for (std::size_t column = 0; column < columns.size(); ++column)
        terms.push_back({donor.node, columns[column], integral[column] * donor.integral / squares});
  }
};

struct VertexCorrections {
  std::vector<MortarTerm> terms;
  std::vector<Shortfall> shortfalls;
};

/// The faces around one vertex. Rows are over its columns: the masters, and the nodes that keep their own values.
class VertexStar {
 public:
  void add(FaceCorner corner) {
    const Point normal = corner.projection().normal;
    auto sector = std::ranges::find_if(
        sectors_, [&](const SmoothSector& one) { return dot(unit_vector(one.normal), normal) > crease_cosine; });
    if (sector == sectors_.end()) sector = sectors_.emplace(sector);
    sector->normal = plus_scaled(sector->normal, 1, normal);
    sector->corners.push_back(std::move(corner));
  }

  Donor donor_facing(const Point& normal) const {
    for (const SmoothSector& sector : sectors_)
      if (dot(unit_vector(sector.normal), normal) > crease_cosine)
        if (const std::vector<Donor> all = sector.donors(); !all.empty())
          return *std::ranges::max_element(all, {}, &Donor::integral);
    return {};
  }

  VertexCorrections corrections(int degree) const;

 private:
  std::vector<SmoothSector> sectors_;
};

/// The differences between the faces' projections and the values that the nodes around a vertex get.
class StarDefects {
 public:
  explicit StarDefects(std::span<const SmoothSector> sectors) {
    for (const SmoothSector& sector : sectors)
      for (const FaceCorner& corner : sector.corners) add_columns(corner);
    std::ranges::sort(columns_);
    columns_.erase(std::unique(columns_.begin(), columns_.end()), columns_.end());
    for (const SmoothSector& sector : sectors)
      for (const FaceCorner& corner : sector.corners) add_to_means(corner);
  }

  const std::vector<std::int64_t>& columns() const { return columns_; }

  dense::Row at(const FaceCorner& corner, int node) const {
    dense::Row row = spread(corner, node);
    const std::int64_t number = corner.projection().nodes[node];
    if (!corner.face->nodes[node].is_slave) {
      row[column_of(number)] -= 1;
    } else {
      const Mean& mean = means_.at(number);
      dense::add_scaled(row.data(), -1 / mean.weight, mean.sum);
    }
    return row;
  }

 private:
  struct Mean {
    dense::Row sum;
    double weight = 0;
  };

  std::size_t column_of(std::int64_t node) const { return std::ranges::lower_bound(columns_, node) - columns_.begin(); }

  dense::Row spread(const FaceCorner& corner, int node) const {
    const FaceProjection& face = corner.projection();
    dense::Row row(columns_.size());
    for (std::size_t i = 0; i < face.masters.size(); ++i) row[column_of(face.masters[i])] = face.values[node][i];
    return row;
  }

  void add_columns(const FaceCorner& corner) {
    const FaceProjection& face = corner.projection();
    columns_.insert(columns_.end(), face.masters.begin(), face.masters.end());
    for (int node = 0; node < corner.size(); ++node)
      if (!corner.face->nodes[node].is_slave) columns_.push_back(face.nodes[node]);
  }

  void add_to_means(const FaceCorner& corner) {
    for (int node = 0; node < corner.size(); ++node) {
      if (corner.hat[node] < least_hat) continue;
      Mean& mean = means_[corner.projection().nodes[node]];
      const double weight = corner.hat[node] * corner.projection().trust[node];
      mean.sum.resize(columns_.size());
      dense::add_scaled(mean.sum.data(), weight, spread(corner, node));
      mean.weight += weight;
    }
  }

  std::vector<std::int64_t> columns_;
  std::map<std::int64_t, Mean> means_;
};

/// A polynomial in the plane of a sector. Both rows run through the nodes of one face after another.
struct TestPolynomial {
  dense::Row values;
  dense::Row moments;  ///< against the nodes' shape functions, on that face
};

TestPolynomial monomial_on(const SmoothSector& sector, const std::array<Point, 2>& axes, int first, int second) {
  TestPolynomial monomial;
  for (const FaceCorner& corner : sector.corners) {
    const FaceProjection& face = corner.projection();
    dense::Row values;
    for (const Point& position : face.positions) {
      const Point at = difference(position, face.positions[corner.node]);
      values.push_back(std::pow(dot(at, axes[0]), first) * std::pow(dot(at, axes[1]), second));
    }
    for (const dense::Row& row : face.mass) monomial.moments.push_back(inner(row, values));
    monomial.values.insert(monomial.values.end(), values.begin(), values.end());
  }
  return monomial;
}

/// An orthonormal basis of the polynomials below `degree`, from the constant up.
std::vector<TestPolynomial> test_polynomials(const SmoothSector& sector, int degree) {
  constexpr int most_degrees = 8;  // higher monomials cannot be told apart
  const FaceProjection& face = sector.corners.front().projection();
  const int dimension = dimension_of(face.shape);
  const Point edge = dimension > 0 ? difference(face.positions[degree], face.positions[0]) : Point{1, 0, 0};
  const Point normal = unit_vector(sector.normal);
  const Point along = plus_scaled({}, 1 / dot(edge, edge), plus_scaled(edge, -dot(edge, normal), normal));
  std::vector<TestPolynomial> basis;
  for (int total = 0; total < (dimension > 0 ? std::min(degree, most_degrees) : 1); ++total)
    for (int second = 0; second <= (dimension > 1 ? total : 0); ++second) {
      TestPolynomial next = monomial_on(sector, {along, cross(normal, along)}, total - second, second);
      const double before = inner(next.values, next.moments);
      for (const TestPolynomial& earlier : basis) {
        const double share = inner(next.values, earlier.moments);
        dense::add_scaled(next.values.data(), -share, earlier.values);
        dense::add_scaled(next.moments.data(), -share, earlier.moments);
      }
      const double square = inner(next.values, next.moments);
      if (!(square > 1e-14 * before)) continue;
      scale_row(next.values, 1 / std::sqrt(square));
      scale_row(next.moments, 1 / std::sqrt(square));
      basis.push_back(std::move(next));
    }
  return basis;
}

/// The equations for the changes of the slaves whose faces all lie in one sector: one for each test polynomial.
class MomentEquations {
 public:
  MomentEquations(const SmoothSector& sector, const StarDefects& defects, int degree)
      : columns_(&defects.columns()), tests_(test_polynomials(sector, degree)) {
    rights_.assign(tests_.size(), dense::Row(columns_->size()));
    int entry = 0;
    for (const FaceCorner& corner : sector.corners)
      for (int node = 0; node < corner.size(); ++node, ++entry)
        if (corner.hat[node] >= least_hat) add(corner, node, entry, defects.at(corner, node));
  }

  /// The dual basis alone has the moments right on lines and parallelograms, and on triangles of degree 1.
  bool are_met() const {
    const double bound = negligible_defect / tests_[0].values[0];
    return std::ranges::all_of(rights_, [&](const dense::Row& row) { return inner(row, row) < bound * bound; });
  }

  dense::Row integral() const {
    dense::Row row = rights_[0];
    scale_row(row, 1 / tests_[0].values[0]);
    return row;
  }

  /// Appends the solution of least norm. It leaves out the equations that would need large changes, and fails if the
  /// first is among those.
  bool solve(std::vector<MortarTerm>& terms) const {
    // Larger weights would make the masters stiff, and slow the smoothers.
    constexpr double least_first_pivot = 0.2, least_pivot = 0.01, most_weight = 3;
    std::vector<dense::Row> lefts, rights;
    for (std::size_t test = 0; test < tests_.size(); ++test) {
      dense::Row left, right = rights_[test];
      for (const auto& [node, slave] : slaves_) left.push_back(slave.moments[test] / std::sqrt(slave.square));
      for (std::size_t earlier = 0; earlier < lefts.size(); ++earlier) {
        const double share = inner(left, lefts[earlier]);
        dense::add_scaled(left.data(), -share, lefts[earlier]);
        dense::add_scaled(right.data(), -share, rights[earlier]);
      }
      const double pivot = std::sqrt(inner(left, left));
      if (test == 0 && pivot < least_first_pivot) return false;
      if (test > 0 && (pivot < least_pivot || added_weight(left, right) > most_weight * pivot * pivot)) continue;
      scale_row(lefts.emplace_back(std::move(left)), 1 / pivot);
      scale_row(rights.emplace_back(std::move(right)), 1 / pivot);
    }
    std::size_t index = 0;
    for (const auto& [node, slave] : slaves_) {
      dense::Row row(columns_->size());
      for (std::size_t k = 0; k < lefts.size(); ++k)
        dense::add_scaled(row.data(), lefts[k][index] / std::sqrt(slave.square), rights[k]);
      for (std::size_t column = 0; column < row.size(); ++column)
        terms.push_back({node, (*columns_)[column], row[column]});
      ++index;
    }
    return true;
  }

 private:
  struct Slave {
    dense::Row moments;  ///< [test]
    double square = 0;   ///< the integral of its shape function's
  };

  /// The most that the product of the two rows adds to the sum of any slave's weights, without their signs.
  double added_weight(const dense::Row& left, const dense::Row& right) const {
    double largest = 0, sum = 0;
    auto entry = left.begin();
    for (const auto& [node, slave] : slaves_) largest = std::max(largest, std::abs(*entry++) / std::sqrt(slave.square));
    for (const double weight : right) sum += std::abs(weight);
    return largest * sum;
  }

  void add(const FaceCorner& corner, int node, int entry, const dense::Row& defect) {
    for (std::size_t test = 0; test < tests_.size(); ++test)
      dense::add_scaled(rights_[test].data(), corner.hat[node] * tests_[test].moments[entry], defect);
    if (!corner.face->nodes[node].corrects) return;
    Slave& slave = slaves_[corner.projection().nodes[node]];
    slave.moments.resize(tests_.size());
    for (std::size_t test = 0; test < tests_.size(); ++test) slave.moments[test] += tests_[test].moments[entry];
    slave.square += corner.projection().mass[node][node];
  }

  const std::vector<std::int64_t>* columns_;
  std::vector<TestPolynomial> tests_;
  std::vector<dense::Row> rights_;  ///< [test][column]
  std::map<std::int64_t, Slave> slaves_;
};

std::vector<int> vertex_nodes(Shape shape, int degree) {
  std::vector<int> nodes(reference_cell(shape).vertices.size());
  for (int vertex = 0; vertex < std::ssize(nodes); ++vertex)
    nodes[vertex] = lagrange_element(shape, degree).closure(0, vertex)[0];
  return nodes;
}

VertexCorrections VertexStar::corrections(int degree) const {
  VertexCorrections all;
  const StarDefects defects(sectors_);
  for (const SmoothSector& sector : sectors_) {
    const MomentEquations equations(sector, defects, degree);
    if (equations.are_met() || equations.solve(all.terms)) continue;
    Shortfall shortfall{unit_vector(sector.normal), {}, defects.columns(), equations.integral()};
    const std::vector<Donor> donors = sector.donors();
    shortfall.give_to(donors, all.terms);
    if (!donors.empty()) continue;
    for (const FaceCorner& corner : sector.corners)
      for (const int node : vertex_nodes(corner.projection().shape, degree))
        shortfall.neighbours.push_back(corner.projection().nodes[node]);
    all.shortfalls.push_back(std::move(shortfall));
  }
  return all;
}

/// Each face goes to the home rank of each of its vertices. They arrive in an order that does not depend on the ranks.
std::vector<TiedFace> faces_at_homes(const Communicator& communicator, std::vector<TiedFace> faces, int degree) {
  if (communicator.size() > 1) {
    std::map<int, std::vector<TiedFace>> bound;
    for (const TiedFace& face : std::exchange(faces, {})) {
      std::vector<int> homes;
      for (const int node : vertex_nodes(face.projection.shape, degree))
        if (const int home = home_rank(face.projection.nodes[node], communicator); std::ranges::count(homes, home) == 0)
          bound[homes.emplace_back(home)].push_back(face);
    }
    const auto copy = [](Archive& archive, std::vector<TiedFace>& list) {
      for (TiedFace& face : archive.sized(list)) {
        face.projection.copy(archive);
        archive(face.nodes);
      }
    };
    Mail<std::byte> mail;
    for (auto& [rank, list] : bound) {
      Archive packer;
      copy(packer, list);
      mail[rank] = packer.take();
    }
    for (auto& [rank, bytes] : exchange_mail(communicator, std::move(mail))) {
      Archive unpacker(std::move(bytes));
      std::vector<TiedFace> list;
      copy(unpacker, list);
      std::ranges::move(list, std::back_inserter(faces));
    }
  }
  std::ranges::stable_sort(faces, {}, [](const TiedFace& face) { return face.projection.centre; });
  return faces;
}

using VertexStars = std::map<std::int64_t, VertexStar>;

VertexStars stars_of(const Communicator& communicator, const std::vector<TiedFace>& faces, int degree) {
  VertexStars stars;
  std::map<Shape, std::vector<double>> hats;  // [node][vertex]
  for (const TiedFace& face : faces) {
    const Shape shape = face.projection.shape;
    if (!hats.contains(shape))
      hats[shape] = lagrange_element(shape, 1).tabulate(lagrange_element(shape, degree).nodes()).values;
    const std::vector<int> vertices = vertex_nodes(shape, degree);
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
      const std::int64_t number = face.projection.nodes[vertices[vertex]];
      if (home_rank(number, communicator) != communicator.rank()) continue;
      FaceCorner corner{&face, vertices[vertex], {}};
      for (std::size_t node = 0; node < face.nodes.size(); ++node)
        corner.hat.push_back(hats[shape][node * vertices.size() + vertex]);
      stars[number].add(std::move(corner));
    }
  }
  return stars;
}

/// A triangle in a corner may have no slave at all. Those beyond its neighbouring vertices then serve.
void pass_on_shortfalls(const Communicator& communicator, const VertexStars& stars,
                        const std::vector<Shortfall>& shortfalls, std::vector<MortarTerm>& terms) {
  struct Question {
    std::int64_t vertex;
    Point normal;
  };
  std::vector<Question> questions;
  for (const Shortfall& shortfall : shortfalls)
    for (const std::int64_t vertex : shortfall.neighbours) questions.push_back({vertex, shortfall.normal});
  const std::vector<Donor> answers = ask_ranks(
      communicator, questions, [&](const Question& question) { return home_rank(question.vertex, communicator); },
      [&](const Question& question) { return stars.at(question.vertex).donor_facing(question.normal); });
  auto next = answers.begin();
  for (const Shortfall& shortfall : shortfalls) {
    std::vector<Donor> donors;
    std::copy_if(next, next + std::ssize(shortfall.neighbours), std::back_inserter(donors),
                 [](const Donor& donor) { return donor.node >= 0; });
    next += std::ssize(shortfall.neighbours);
    shortfall.give_to(donors, terms);
  }
}

}  // namespace

std::vector<MortarTerm> moment_corrections(const Communicator& communicator, std::vector<TiedFace> faces, int degree) {
  faces = faces_at_homes(communicator, std::move(faces), degree);
  const VertexStars stars = stars_of(communicator, faces, degree);
  std::vector<const VertexStar*> listed;
  for (const auto& entry : stars) listed.push_back(&entry.second);
  std::vector<VertexCorrections> found(listed.size());
  communicator.together([&] {
    for_each_index(std::ssize(listed), 32, [&](std::int64_t i) { found[i] = listed[i]->corrections(degree); });
  });
  VertexCorrections all;
  for (VertexCorrections& one : found) {
    std::ranges::copy(std::exchange(one.terms, {}), std::back_inserter(all.terms));
    std::ranges::move(one.shortfalls, std::back_inserter(all.shortfalls));
  }
  pass_on_shortfalls(communicator, stars, all.shortfalls, all.terms);
  return std::move(all.terms);
}

}  // namespace lobatto
