// This program's own rename, link, unlink and the like take the place of the C library's, and fail on request.
#pragma once

#include <functional>

namespace lobatto::test {

enum class FileSystem { full, without_exchange, without_links };
enum class Fault { kill, error };

/// Does `work` in a child process, on such a file system. Its call number `step`, counting those that change a folder
/// from 1, meets the fault. False if it made fewer calls than that.
bool meets_fault(FileSystem file_system, Fault fault, int step, const std::function<void()>& work);

}  // namespace lobatto::test
