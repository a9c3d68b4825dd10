#pragma once

namespace lobatto {

/// scale^n P_n(x / scale) for n = 0, 1, ... in turn, where P_n is the Jacobi polynomial for the weight
/// (1 - x)^alpha (1 + x)^beta on [-1, 1]. That is a polynomial in x and scale, and nothing is divided by scale.
template <class T>
class JacobiSequence {
 public:
  JacobiSequence(int alpha, int beta, const T& x, const T& scale = T{1})
      : alpha_(alpha), beta_(beta), x_(x), scale_(scale) {}

  const T& value() const { return current_; }

  void advance() {
    const double n = ++degree_;
    const double sum = 2 * n + alpha_ + beta_;
    T next;
    if (degree_ == 1) {
      next = (x_ * sum + scale_ * (alpha_ - beta_)) / 2.0;
    } else {
      const T linear = x_ * (sum * (sum - 2)) + scale_ * (alpha_ * alpha_ - beta_ * beta_);
      next = (linear * current_ * (sum - 1) -
              scale_ * scale_ * previous_ * (2 * (n + alpha_ - 1) * (n + beta_ - 1) * sum)) /
             (2 * n * (n + alpha_ + beta_) * (sum - 2));
    }
    previous_ = current_;
    current_ = next;
  }

 private:
  double alpha_;
  double beta_;
  T x_;
  T scale_;
  T previous_{0};
  T current_{1};
  int degree_ = 0;
};

}  // namespace lobatto
