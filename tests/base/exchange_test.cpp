#include "base/exchange.h"

#include <gmock/gmock.h>

#include <random>

#include "base/election.h"

namespace lobatto {
namespace {

/// What one rank writes to another in a round; often nothing.
std::vector<int> letter(int round, int from, int to) {
  std::mt19937 random(round * 10000 + from * 100 + to);
  std::vector<int> numbers(random() % 3 == 0 ? 0 : random() % 3000);
  for (int& number : numbers) number = static_cast<int>(random() % 1000);
  return numbers;
}

TEST(ParallelExchange, RoundsInQuickSuccessionStayApartWhetherDirectOrRelayed) {
  const auto world = Communicator::world();
  for (int round = 0; round < 30; ++round) {
    Mail<int> outgoing, incoming, expected;
    std::vector<Parcel> parcels;
    for (int other = 0; other < world.size(); ++other) {
      outgoing[other] = letter(round, world.rank(), other);
      parcels.push_back({other, std::as_bytes(std::span(outgoing[other]))});
      if (const auto numbers = letter(round, other, world.rank()); !numbers.empty()) expected[other] = numbers;
    }
    const auto room = [&](int rank, std::size_t bytes) {
      incoming[rank].resize(bytes / sizeof(int));
      return reinterpret_cast<std::byte*>(incoming[rank].data());
    };
    exchange_parcels(world, parcels, sizeof(int), room, 2 + round % 2);
    EXPECT_EQ(incoming, expected);
    EXPECT_EQ(exchange_mail(world, outgoing), expected);
  }
}

TEST(ParallelExchange, AnswersComeInTheOrderOfTheQuestions) {
  const auto world = Communicator::world();
  const std::vector<int> questions = letter(1, world.rank(), 0);
  const auto home = [&](int question) { return home_rank(question, world); };
  const auto answers = ask_ranks(world, questions, home, [&](int question) { return question + 0.25 * world.rank(); });
  std::vector<double> expected(questions.size());
  for (std::size_t i = 0; i < questions.size(); ++i) expected[i] = questions[i] + 0.25 * home(questions[i]);
  EXPECT_EQ(answers, expected);
}

TEST(ParallelExchange, DistinctTextsComeInTheOrderOfTheRanks) {
  const auto world = Communicator::world();
  std::vector<std::string> expected{"all"};
  for (int rank = 0; rank < world.size(); ++rank) expected.emplace_back(rank, '\0');
  EXPECT_EQ(distinct_texts(world, {"all", std::string(world.rank(), '\0'), "all"}), expected);
}

TEST(ParallelExchange, TheErrorWithTheLeastKeyIsRaised) {
  const auto world = Communicator::world();
  FirstError first;
  first.raise(world);
  for (const int key : {5, -world.rank(), 7}) first.note(key, [&] { return input_error({}, std::to_string(key), ""); });
  EXPECT_THAT([&] { first.raise(world); },
              testing::Throws<Error>(testing::Property(&Error::cause, std::to_string(1 - world.size()))));
}

}  // namespace
}  // namespace lobatto
