#include "src/network/pattern_head.h"

#include <algorithm>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace tictactoe {
namespace {

constexpr int kProducts = PatternHead::kProducts;
constexpr int kNarrow = PatternHead::kNarrow;
constexpr int kGroups = PatternHead::kGroups;
constexpr int kGroupSize = PatternHead::kGroupSize;

using NarrowSums = std::array<int32_t, kNarrow>;

// So a product is one instruction, which multiplies and rounds away 15 bits.
static_assert(PatternRow::kOne * PatternRow::kOne >> 15 == PatternHead::kProductOne);

[[gnu::always_inline]] inline int Output(const PatternHead& head, const NarrowSums& sums) {
  static constexpr NarrowSums kFloors = {INT32_MIN};
  uint32_t output = 0;  // Unsigned, so that an overflow gives a wrong score and nothing worse.
#pragma GCC unroll 1
  for (int unit = 0; unit < kNarrow; ++unit) {
    const int32_t sum = std::max(sums[unit] + head.narrow_bias[unit], kFloors[unit]);
    output += static_cast<uint32_t>(sum / PatternHead::kNarrowDivisor) * head.output[unit];
  }
  return static_cast<int32_t>(output) / PatternHead::kOutputDivisor;
}

int RunPortably(const PatternHead& head, const PatternRow& first, const PatternRow& second,
                const PatternRow& third) {
  const auto clipped = [&](int i) {
    const auto sum = static_cast<int16_t>(first[i] + second[i] + third[i]);
    return std::clamp<int16_t>(sum, 0, PatternRow::kOne);
  };
  std::array<int16_t, kProducts> products;
  for (int i = 0; i < kProducts; ++i) {
    products[i] = static_cast<int16_t>(((clipped(i) * clipped(kProducts + i) >> 14) + 1) >> 1);
  }
  NarrowSums sums = {};
  for (int unit = 0; unit < kNarrow; ++unit) {
    for (int group = 0; group < kGroups; ++group) {
#pragma GCC unroll 1
      for (int i = 0; i < kGroupSize; ++i) {
        sums[unit] += products[group * kGroupSize + i] * head.narrow[group][unit][i];
      }
    }
  }
  return Output(head, sums);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] __m256i Load(const void* address) {
  return _mm256_load_si256(static_cast<const __m256i*>(address));
}

// Sixteen units from number `i`, clipped only from above.
[[gnu::target("avx2")]] __m256i Capped(const PatternRow& first, const PatternRow& second,
                                       const PatternRow& third, int i) {
  const __m256i sum = _mm256_add_epi16(Load(&first[i]), Load(&second[i]));
  return _mm256_min_epi16(_mm256_add_epi16(sum, Load(&third[i])),
                          _mm256_set1_epi16(PatternRow::kOne));
}

[[gnu::target("avx2")]] int RunWithAvx2(const PatternHead& head, const PatternRow& first,
                                        const PatternRow& second, const PatternRow& third) {
  // Step 1. Weigh each group of products for every narrow unit, into 16-bit sums.
  __m256i sums[8] = {};  // Two narrow units in each.
#pragma GCC unroll 1
  for (int group = 0; group < kGroups; ++group) {
    const int i = group * kGroupSize;
    const __m256i left = _mm256_max_epi16(Capped(first, second, third, i), _mm256_setzero_si256());
    const __m256i words = _mm256_mulhrs_epi16(left, Capped(first, second, third, kProducts + i));
    // Packing turns a negative product to 0, and the shuffle gives each half all sixteen.
    const __m256i bytes =
        _mm256_permute4x64_epi64(_mm256_packus_epi16(words, words), 0b10'00'10'00);
    for (int pair = 0; pair < 8; ++pair) {
      const __m256i weights = Load(&head.narrow[group][2 * pair]);
      sums[pair] = _mm256_add_epi16(sums[pair], _mm256_maddubs_epi16(bytes, weights));
    }
  }

  // Step 2. Total each narrow unit's sums.
  alignas(32) NarrowSums totals;
  for (__m256i& sum : sums) sum = _mm256_madd_epi16(sum, _mm256_set1_epi16(1));
  for (int i = 0; i < 8; i += 4) {
    const __m256i mixed = _mm256_hadd_epi32(_mm256_hadd_epi32(sums[i], sums[i + 1]),
                                            _mm256_hadd_epi32(sums[i + 2], sums[i + 3]));
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_store_si256(reinterpret_cast<__m256i*>(&totals[2 * i]),
                       _mm256_permutevar8x32_epi32(mixed, order));
  }
  return Output(head, totals);
}
#endif

}  // namespace

std::vector<HeadKernel> HeadKernels() {
  std::vector<HeadKernel> kernels = {RunPortably};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) kernels.push_back(RunWithAvx2);
#endif
  return kernels;
}

}  // namespace tictactoe
