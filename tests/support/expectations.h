#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lobatto::test {

/// The text of the Error that `work` throws, which must be for bad input; else "no error".
std::string error_of(const std::function<void()>& work);

/// The same, where there must be one.
std::string refusal(const std::function<void()>& work);

/// To `tolerance` times the largest expected number on any rank, which must not be 0. Collective.
void expect_close(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance = 1e-12);

}  // namespace lobatto::test
