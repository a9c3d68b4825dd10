#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "run/read_case.h"
#include "support/expectations.h"
#include "support/files.h"

namespace lobatto::test {

/// Two lines that make a case.
inline const std::string smallest_case = "mesh: {box: {cells: [2, 2]}}\nmaterials: [{conductivity: 1}]\n";

/// Every key, with no default values.
extern const std::string full_case;

class CaseFixture : public testing::Test {
 protected:
  Case read(const std::string& text, const std::vector<std::string>& overrides = {}) const;

  /// Expects an error on this line of the file, with these words in it.
  void expect_refused(const std::string& text, int line, const std::string& words) const;

  ScratchFolder folder;
};

}  // namespace lobatto::test
