#include "src/network/pattern_head.h"

#include <algorithm>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace tictactoe {
namespace {

using NarrowSums = std::array<int32_t, Network::kNarrow>;
using Activities = std::array<uint8_t, Network::kWide>;

constexpr int kGroups = PatternHead::kGroups;
constexpr int kGroupSize = PatternHead::kGroupSize;

[[gnu::always_inline]] inline int Output(const PatternHead& head, const NarrowSums& sums) {
  static constexpr NarrowSums kFloors = {INT32_MIN};
  uint32_t output = 0;  // Unsigned, so that an overflow gives a wrong score and nothing worse.
#pragma GCC unroll 1
  for (int unit = 0; unit < Network::kNarrow; ++unit) {
    const int32_t sum = std::max(sums[unit] + head.narrow_bias[unit], kFloors[unit]);
    output += static_cast<uint32_t>(sum / PatternHead::kNarrowDivisor) * head.output[unit];
  }
  return static_cast<int32_t>(output) / PatternHead::kOutputDivisor;
}

int RunPortably(const PatternHead& head, const PatternRow& first, const PatternRow& second,
                const PatternRow& third) {
  std::array<int16_t, Network::kWide> wide;
  for (int i = 0; i < Network::kWide; ++i) {
    const auto sum = static_cast<int16_t>(first[i] + second[i] + third[i]);
    wide[i] = static_cast<int16_t>((std::clamp<int16_t>(sum, 0, PatternRow::kOne - 1) + 1) / 2);
  }
  NarrowSums sums = {};
  for (int unit = 0; unit < Network::kNarrow; ++unit) {
    for (int group = 0; group < kGroups; ++group) {
#pragma GCC unroll 1
      for (int i = 0; i < kGroupSize; ++i) {
        sums[unit] += wide[group * kGroupSize + i] * head.narrow[group][unit][i];
      }
    }
  }
  return Output(head, sums);
}

#ifdef __x86_64__
// Each kernel takes three steps:
// 1. Sum the rows, and clip each wide unit to a byte.
// 2. Weigh each group for every narrow unit, into 16-bit sums.
// 3. Total each narrow unit's sums.

[[gnu::target("avx2")]] __m256i Load256(const void* address) {
  return _mm256_load_si256(static_cast<const __m256i*>(address));
}

[[gnu::target("avx2")]] int RunWithAvx2(const PatternHead& head, const PatternRow& first,
                                        const PatternRow& second, const PatternRow& third) {
  alignas(32) Activities wide;
  for (int i = 0; i < Network::kWide; i += 32) {
    __m256i low = _mm256_add_epi16(Load256(&first[i]), Load256(&second[i]));
    __m256i high = _mm256_add_epi16(Load256(&first[i + 16]), Load256(&second[i + 16]));
    low = _mm256_add_epi16(low, Load256(&third[i]));
    high = _mm256_add_epi16(high, Load256(&third[i + 16]));
    const __m256i bytes = _mm256_permute4x64_epi64(_mm256_packus_epi16(low, high), 0b11'01'10'00);
    _mm256_store_si256(reinterpret_cast<__m256i*>(&wide[i]),
                       _mm256_avg_epu8(bytes, _mm256_setzero_si256()));
  }

  __m256i sums[8] = {};  // Two narrow units in each.
#pragma GCC unroll 1
  for (int group = 0; group < kGroups; ++group) {
    const __m256i activities = _mm256_broadcastsi128_si256(
        _mm_load_si128(reinterpret_cast<const __m128i*>(&wide[group * kGroupSize])));
    for (int i = 0; i < 8; ++i) {
      const __m256i weights = Load256(&head.narrow[group][2 * i]);
      sums[i] = _mm256_add_epi16(sums[i], _mm256_maddubs_epi16(activities, weights));
    }
  }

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

// The sums of neighbouring numbers in `low`, and then those in `high`.
[[gnu::target("avx512bw")]] __m512i AddNeighbours(__m512i low, __m512i high) {
  const __m512i evens =
      _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  const __m512i odds = _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
  return _mm512_add_epi32(_mm512_permutex2var_epi32(low, evens, high),
                          _mm512_permutex2var_epi32(low, odds, high));
}

[[gnu::target("avx512bw")]] int RunWithAvx512(const PatternHead& head, const PatternRow& first,
                                              const PatternRow& second, const PatternRow& third) {
  // The masked forms, with every lane on, avoid false warnings from g++ 12's headers.
  alignas(64) Activities wide;
  for (int i = 0; i < Network::kWide; i += 64) {
    __m512i low = _mm512_add_epi16(_mm512_load_si512(&first[i]), _mm512_load_si512(&second[i]));
    __m512i high =
        _mm512_add_epi16(_mm512_load_si512(&first[i + 32]), _mm512_load_si512(&second[i + 32]));
    low = _mm512_add_epi16(low, _mm512_load_si512(&third[i]));
    high = _mm512_add_epi16(high, _mm512_load_si512(&third[i + 32]));
    const __m512i order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
    const __m512i bytes =
        _mm512_maskz_permutexvar_epi64(0xFF, order, _mm512_packus_epi16(low, high));
    _mm512_store_si512(&wide[i], _mm512_avg_epu8(bytes, _mm512_setzero_si512()));
  }

  __m512i sums[4] = {};  // Four narrow units in each.
#pragma GCC unroll 4
  for (int group = 0; group < kGroups; ++group) {
    const __m512i activities = _mm512_maskz_broadcast_i32x4(
        0xFFFF, _mm_load_si128(reinterpret_cast<const __m128i*>(&wide[group * kGroupSize])));
    for (int i = 0; i < 4; ++i) {
      const __m512i weights = _mm512_load_si512(&head.narrow[group][4 * i]);
      sums[i] = _mm512_add_epi16(sums[i], _mm512_maddubs_epi16(activities, weights));
    }
  }

  alignas(64) NarrowSums totals;
  for (__m512i& sum : sums) sum = _mm512_madd_epi16(sum, _mm512_set1_epi16(1));
  _mm512_store_si512(totals.data(), AddNeighbours(AddNeighbours(sums[0], sums[1]),
                                                  AddNeighbours(sums[2], sums[3])));
  return Output(head, totals);
}
#endif

}  // namespace

std::vector<HeadKernel> HeadKernels() {
  std::vector<HeadKernel> kernels = {RunPortably};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) kernels.push_back(RunWithAvx2);
  if (__builtin_cpu_supports("avx512bw")) kernels.push_back(RunWithAvx512);
#endif
  return kernels;
}

}  // namespace tictactoe
