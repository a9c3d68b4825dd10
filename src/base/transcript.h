// Log lines that are held back, since the work that they tell of may yet be discarded.
#pragma once

#include <string>
#include <vector>

namespace lobatto::log {

struct HeldLine {
  std::string text;
  bool is_notice = false;
};

using Transcript = std::vector<HeldLine>;

/// While one lives, lines and notices go to the transcript. Progress is still shown.
class Recording {
 public:
  explicit Recording(Transcript& transcript);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

 private:
  Transcript* outer_;
};

void play(const Transcript& transcript);

}  // namespace lobatto::log
