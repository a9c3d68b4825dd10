#include "base/environment.h"

int main() {
  return lobatto::guarded_main([] { return lobatto::ExitStatus::done; });
}
