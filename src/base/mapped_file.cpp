#include "base/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <new>
#include <system_error>

namespace lobatto {

MappedFile::MappedFile(const std::filesystem::path& path) : size_(std::filesystem::file_size(path)) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  void* mapping = size_ > 0 ? mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0) : nullptr;
  const int failure = errno;
  close(descriptor);
  if (mapping == MAP_FAILED && failure == ENOMEM) throw std::bad_alloc();
  if (mapping == MAP_FAILED) throw std::system_error(failure, std::generic_category());
  data_ = static_cast<char*>(mapping);
}

MappedFile::~MappedFile() {
  if (data_) munmap(data_, size_);
}

void MappedFile::release() const {
  if (data_) madvise(data_, size_, MADV_DONTNEED);
}

}  // namespace lobatto
