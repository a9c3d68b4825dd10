#include "mesh/search/rank_directory.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lobatto {
namespace {

Mail<std::size_t> each_once(Mail<std::size_t> lists) {
  for (auto& [rank, list] : lists) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  return lists;
}

}  // namespace

RankDirectory::RankDirectory(const Communicator& communicator, const BoxTree& cells) : communicator_(communicator) {
  const int size = communicator.size();
  const int width = static_cast<int>(std::ceil(std::sqrt(size)));
  const int first = communicator.rank() / width * width;
  std::vector<int> row(std::min(width, size - first));
  std::iota(row.begin(), row.end(), first);
  own_row_ = exchange_boxes(row, cells);

  // Each rank sends its row's boxes to the ranks of its column. In a short last row, a rank serves several columns.
  std::vector<int> audience;
  for (int column = communicator.rank() - first; column < width; column += static_cast<int>(row.size()))
    for (int rank = column; rank < size; rank += width) audience.push_back(rank);
  rows_ = exchange_boxes(audience, own_row_.tree);
}

RankDirectory::Listing RankDirectory::exchange_boxes(const std::vector<int>& ranks, const BoxTree& tree) const {
  constexpr int depth = 3;  // several boxes fit a ragged part more closely than one
  const std::vector<BoundingBox> cover = tree.cover(depth);
  Mail<BoundingBox> mail;
  for (const int rank : ranks) mail[rank] = cover;
  Listing listing;
  std::vector<BoundingBox> all;
  for (const auto& [rank, boxes] : exchange_mail(communicator_, std::move(mail))) {
    all.insert(all.end(), boxes.begin(), boxes.end());
    listing.senders.resize(all.size(), rank);
  }
  listing.tree = BoxTree(all);
  return listing;
}

Mail<std::size_t> RankDirectory::Listing::by_sender(std::span<const Point> points) const {
  Mail<std::size_t> lists;
  tree.visit(points, [&](int box, std::span<const BoxTree::Query> queries) {
    std::vector<std::size_t>& list = lists[senders[box]];
    for (const BoxTree::Query& query : queries) list.push_back(query.index);
  });
  return each_once(std::move(lists));
}

Mail<std::size_t> RankDirectory::Listing::by_sender(std::span<const BoundingBox> boxes) const {
  Mail<std::size_t> lists;
  tree.visit(boxes, [&](int box, std::span<const int> meeting) {
    std::vector<std::size_t>& list = lists[senders[box]];
    list.insert(list.end(), meeting.begin(), meeting.end());
  });
  return each_once(std::move(lists));
}

template <class Item>
Mail<std::size_t> RankDirectory::ranks_near_items(std::span<const Item> items) const {
  struct Near {
    int rank;
    std::size_t item;
  };
  Mail<std::size_t> asked = rows_.by_sender(items);
  Mail<Near> answers;
  for (const auto& [asker, question] : exchange_mail(communicator_, points_by_rank(items, asked))) {
    std::vector<Near>& answer = answers[asker];
    for (const auto& [rank, list] : own_row_.by_sender(question))
      for (const std::size_t item : list) answer.push_back({rank, item});
  }
  Mail<std::size_t> near;
  for (const auto& [speaker, answer] : exchange_mail(communicator_, std::move(answers))) {
    const std::vector<std::size_t>& list = asked[speaker];
    for (const auto& [rank, item] : answer) near[rank].push_back(list[item]);
  }
  return near;
}

Mail<std::size_t> RankDirectory::ranks_near(std::span<const Point> points) const { return ranks_near_items(points); }

Mail<std::size_t> RankDirectory::ranks_near(std::span<const BoundingBox> boxes) const {
  return ranks_near_items(boxes);
}

}  // namespace lobatto
