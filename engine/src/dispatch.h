// Compiles a kernel once for any processor and once for AVX2, and picks at run time.
#pragma once

namespace tictactoe {

#ifdef __x86_64__
template <auto kKernel, typename... Args>
[[gnu::target("avx2")]] auto WithAvx2(Args&... args) {
  return kKernel(args...);
}

template <auto kKernel, typename... Args>
[[gnu::target("avx512bw")]] auto WithAvx512(Args&... args) {
  return kKernel(args...);
}
#endif

// `kKernel` must be always_inline, or both paths would call the plain build.
template <auto kKernel, typename... Args>
auto Dispatch(Args&... args) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return WithAvx2<kKernel>(args...);
#endif
  return kKernel(args...);
}

// The same for a kernel that gains from AVX-512 too.
template <auto kKernel, typename... Args>
auto DispatchWidest(Args&... args) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw")) return WithAvx512<kKernel>(args...);
#endif
  return Dispatch<kKernel>(args...);
}

}  // namespace tictactoe
