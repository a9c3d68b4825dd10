#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace lobatto {

template <class T>
MPI_Datatype mpi_type() {
  if constexpr (std::is_same_v<T, double>) {
    return MPI_DOUBLE;
  } else if constexpr (std::is_same_v<T, float>) {
    return MPI_FLOAT;
  } else {
    static_assert(std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) >= 4);
    return sizeof(T) == 4 ? MPI_INT32_T : MPI_INT64_T;
  }
}

/// A borrowed MPI communicator. Everything but the accessors is collective.
class Communicator {
 public:
  explicit Communicator(MPI_Comm handle);
  static Communicator world() { return Communicator(MPI_COMM_WORLD); }
  static Communicator self() { return Communicator(MPI_COMM_SELF); }

  MPI_Comm handle() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  void barrier() const { MPI_Barrier(handle_); }

  template <class T>
  void reduce(std::span<T> values, MPI_Op operation) const {
    if (size_ == 1) return;
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), mpi_type<T>(), operation, handle_);
  }
  template <class T>
  T sum(T value) const {
    return reduced(value, MPI_SUM);
  }
  template <class T>
  T max(T value) const {
    return reduced(value, MPI_MAX);
  }
  template <class T>
  T min(T value) const {
    return reduced(value, MPI_MIN);
  }
  bool any(bool condition) const { return max(condition ? 1 : 0) != 0; }
  bool all(bool condition) const { return !any(!condition); }

  /// The sum over the lower ranks.
  std::int64_t offset(std::int64_t count) const;

  /// Broadcasts a plain value, or a string or vector of plain values with its size.
  template <class T>
  void broadcast(T& value, int root = 0) const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      broadcast_bytes(&value, sizeof value, root);
    } else {
      static_assert(std::is_trivially_copyable_v<typename T::value_type>);
      std::size_t count = value.size();
      broadcast(count, root);
      value.resize(count);
      broadcast_bytes(value.data(), count * sizeof(typename T::value_type), root);
    }
  }

  /// Runs `work`, which must not communicate. If it throws anywhere, every rank throws the lowest such rank's Error.
  void together(const std::function<void()>& work) const;

 private:
  template <class T>
  T reduced(T value, MPI_Op operation) const {
    reduce(std::span<T>(&value, 1), operation);
    return value;
  }
  void broadcast_bytes(void* data, std::size_t bytes, int root) const;

  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace lobatto
