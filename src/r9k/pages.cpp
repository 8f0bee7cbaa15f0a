#include "r9k/pages.h"

#include <sys/mman.h>

#include <memory>
#include <new>
#include <utility>

namespace unsaid::r9k {

Pages::Pages(std::size_t size) : mapped_(size < huge_page ? size : size + huge_page) {
  mapping_ = ::mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  void* start = mapping_;
  if (size >= huge_page) {
    std::size_t room = mapped_;
    std::align(huge_page, size, start, room);
    ::madvise(start, size, MADV_HUGEPAGE);
  }
  data_ = static_cast<char*>(start);
}

Pages::Pages(Pages&& other) noexcept {
  *this = std::move(other);
}

Pages& Pages::operator=(Pages&& other) noexcept {
  std::swap(mapping_, other.mapping_);
  std::swap(mapped_, other.mapped_);
  std::swap(data_, other.data_);
  return *this;
}

Pages::~Pages() {
  if (mapping_ != nullptr) ::munmap(mapping_, mapped_);
}

void Pages::discard(std::size_t offset) const {
  ::madvise(data_ + offset, huge_page, MADV_DONTNEED);
}

}  // namespace unsaid::r9k
