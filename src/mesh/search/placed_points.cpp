#include "mesh/search/placed_points.h"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "base/exchange.h"

namespace lobatto {

PlacedPoints::PlacedPoints(const Communicator& communicator, std::span<const Location> given)
    : communicator_(communicator), found_(given.size()) {
  Mail<Held> mail;
  Mail<std::size_t> sent;
  for (std::size_t point = 0; point < given.size(); ++point) {
    const Location& location = given[point];
    if (!location.found()) continue;
    found_[point] = true;
    mail[location.rank].push_back({location.block, location.cell, location.reference});
    sent[location.rank].push_back(point);
  }
  for (auto& [rank, points] : sent) given_routes_.push_back({rank, std::move(points)});
  mail = exchange_mail(communicator, std::move(mail));

  struct Arrival {
    std::int64_t cell;
    std::size_t turn;
    std::size_t* place;
    const Held* point;
  };
  std::vector<Arrival> arrivals;
  held_routes_.reserve(mail.size());
  for (const auto& [rank, points] : mail) {
    Route& route = held_routes_.emplace_back(Route{rank, std::vector<std::size_t>(points.size())});
    for (std::size_t i = 0; i < points.size(); ++i)
      arrivals.push_back(
          {std::int64_t{points[i].block} << 32 | points[i].cell, arrivals.size(), &route.points[i], &points[i]});
  }
  tbb::parallel_sort(arrivals.begin(), arrivals.end(), [](const Arrival& a, const Arrival& b) {
    return std::tie(a.cell, a.turn) < std::tie(b.cell, b.turn);
  });
  held_.reserve(arrivals.size());
  for (const Arrival& arrival : arrivals) {
    *arrival.place = held_.size();
    held_.push_back(*arrival.point);
  }
}

std::span<const PlacedPoints::Held> PlacedPoints::held_in(int block) const {
  const auto [first, end] = std::equal_range(held_.begin(), held_.end(), Held{block},
                                             [](const Held& a, const Held& b) { return a.block < b.block; });
  return {first, end};
}

std::vector<double> PlacedPoints::carry(std::span<const double> values, int width, std::span<const Route> from,
                                        std::span<const Route> to, std::size_t count) const {
  Mail<double> mail;
  for (const Route& route : from) {
    std::vector<double>& message = mail[route.rank];
    message.resize(route.points.size() * width);
    for (std::size_t i = 0; i < route.points.size(); ++i)
      std::copy_n(values.data() + route.points[i] * width, width, message.data() + i * width);
  }
  mail = exchange_mail(communicator_, std::move(mail));
  std::vector<double> result(count * width, std::numeric_limits<double>::quiet_NaN());
  for (const Route& route : to) {
    const std::vector<double>& message = mail[route.rank];
    for (std::size_t i = 0; i < route.points.size(); ++i)
      std::copy_n(message.data() + i * width, width, result.data() + route.points[i] * width);
  }
  return result;
}

std::vector<double> PlacedPoints::to_owners(std::span<const double> values, int width) const {
  if (values.size() != found_.size() * width) throw std::logic_error("the values do not match the given points");
  return carry(values, width, given_routes_, held_routes_, held_.size());
}

std::vector<double> PlacedPoints::to_requesters(std::span<const double> values, int width) const {
  if (values.size() != held_.size() * width) throw std::logic_error("the values do not match the held points");
  return carry(values, width, held_routes_, given_routes_, found_.size());
}

}  // namespace lobatto
