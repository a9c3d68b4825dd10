#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "backends/device.h"
#include "base/large_vector.h"

namespace lobatto {

/// An array in a device's memory. The device must outlive it.
template <class T>
class Array {
 public:
  Array() = default;
  /// The contents are undefined.
  Array(Device& device, Index size) : device_(&device), size_(size) {
    data_ = static_cast<T*>(device.allocate(bytes()));
  }
  Array(Device& device, std::span<const T> values) : Array(device, static_cast<Index>(values.size())) {
    upload(values);
  }
  Array(Array&& other) noexcept { swap(other); }
  Array& operator=(Array&& other) noexcept {
    Array(std::move(other)).swap(*this);
    return *this;
  }
  ~Array() {
    if (data_) device_->release(data_, bytes());
  }

  static Array zeros(Device& device, Index size) {
    Array array(device, size);
    array.zero();
    return array;
  }

  Device& device() const { return *device_; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  Index size() const { return size_; }
  std::size_t bytes() const { return static_cast<std::size_t>(size_) * sizeof(T); }

  void zero() { device_->zero(data_, bytes()); }
  void copy_from(const Array& other) { device_->copy(data_, other.data_, bytes()); }
  void upload(std::span<const T> values) { device_->upload(data_, values.data(), values.size_bytes()); }
  std::vector<T> download() const {
    std::vector<T> values = unfilled_vector<T>(size_);
    if (data_) device_->download(values.data(), data_, bytes());
    return values;
  }

  void swap(Array& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

 private:
  Device* device_ = nullptr;
  T* data_ = nullptr;
  Index size_ = 0;
};

/// Host memory that a device's loops can reach too.
template <class T>
class PinnedArray {
 public:
  PinnedArray(Device& device, Index size)
      : data_(static_cast<T*>(device.allocate_pinned(static_cast<std::size_t>(size) * sizeof(T))), Release{&device}) {}

  T* data() const { return data_.get(); }

 private:
  struct Release {
    Device* device;
    void operator()(T* memory) const { device->release_pinned(memory); }
  };
  std::unique_ptr<T, Release> data_;
};

}  // namespace lobatto
