#include "support/expectations.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/communicator.h"
#include "base/error.h"

namespace lobatto::test {

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::bad_input) << error.what();
    return error.what();
  }
  return "no error";
}

std::string refusal(const std::function<void()>& work) {
  std::string text = error_of(work);
  EXPECT_NE(text, "no error");
  return text;
}

void expect_close(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance) {
  double largest = 0;
  for (const double value : expected) largest = std::max(largest, std::abs(value));
  largest = Communicator::world().max(largest);
  ASSERT_GT(largest, 0);
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i)
    ASSERT_NEAR(actual[i], expected[i], tolerance * largest) << "entry " << i << " of " << actual.size();
}

}  // namespace lobatto::test
