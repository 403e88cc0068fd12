#include "algorithms/algorithms.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

namespace clprobe {
namespace algorithm {
namespace {

using Terms = WorkloadTerms;
using Numbers = WholeNumbers;

WorkloadArgument input(Numbers numbers) { return {WorkloadArgument::input, std::move(numbers)}; }

WorkloadArgument output(Numbers numbers, std::optional<Element> element = {}) {
  return {WorkloadArgument::output, std::move(numbers), element};
}

WorkloadArgument zeroed_output(Numbers numbers, std::optional<Element> element = {}) {
  return {WorkloadArgument::zeroed_output, std::move(numbers), element};
}

WorkloadArgument value(std::size_t number) {
  return {WorkloadArgument::value, {static_cast<std::int64_t>(number)}, Element::u32};
}

// The two halves of an array that two groups share.
std::array<std::span<std::int64_t>, 2> halves(Numbers& numbers) {
  const std::span all(numbers);
  return {all.first(all.size() / 2), all.last(all.size() / 2)};
}

Workload fft_butterflies(Terms terms) {
  const std::size_t n = terms.n;
  const Numbers in = terms.draw(2 * n);
  const Numbers twiddles = terms.draw(n);
  Numbers out = in;
  for (int stage = 0; stage < 2; ++stage) {
    for (std::size_t i = 0; i < n; ++i) {
      const std::int64_t product = twiddles[i] * out[n + i];
      out[n + i] = out[i] - product;
      out[i] += product;
    }
  }
  return {{n}, {input(in), input(twiddles), output(out)}};
}

Workload fft_passes(Terms terms) {
  const std::size_t n = terms.n;
  const Numbers in = terms.draw(4 * n);
  Numbers points = in;  // real and imaginary parts in turn
  for (std::size_t span = 1; span <= n; span *= 2) {
    const Numbers before = points;
    for (std::size_t i = 0; i < n; ++i) {
      const std::size_t offset = i % span;
      std::array odd{before[2 * (i + n)], before[2 * (i + n) + 1]};
      for (std::size_t turn = 0; turn < offset % 4; ++turn) odd = {-odd[1], odd[0]};
      for (std::size_t part = 0; part < 2; ++part) {
        points[2 * (2 * i - offset) + part] = before[2 * i + part] + odd[part];
        points[2 * (2 * i - offset + span) + part] = before[2 * i + part] - odd[part];
      }
    }
  }
  return {{n}, {input(in), output(points)}};
}

Workload transpose(Terms terms) {
  const std::size_t width = 2 * terms.n - 1;
  const std::size_t height = terms.n + 2;
  const Numbers in = terms.draw(width * height);
  Numbers out(in.size());
  for (std::size_t i = 0; i < in.size(); ++i) out[i % width * height + i / width] = in[i];
  return {{2 * terms.n, 2 * terms.n}, {input(in), output(out), value(width), value(height)}};
}

Workload reverse(Terms terms) {
  const Numbers in = terms.draw(terms.n);
  return {{terms.n}, {input(in), output({in.rbegin(), in.rend()})}};
}

Workload rotate(Terms terms) {
  constexpr std::size_t kSteps = 3;
  const Numbers in = terms.draw(2 * terms.n);
  Numbers out = in;
  for (const auto group : halves(out))
    std::rotate(group.begin(), group.begin() + kSteps, group.end());
  return {{in.size()}, {input(in), output(out), value(kSteps)}};
}

Workload scan_by_steps(Terms terms) {
  const std::size_t count = 2 * terms.n - 3;
  const Numbers in = terms.draw(count);
  Numbers out(2 * terms.n);
  for (std::size_t i = 0; i < count; ++i) out[i] = in[i] + (i % terms.n > 0 ? out[i - 1] : 0);
  return {{out.size()}, {input(in), zeroed_output(out), value(count)}};
}

Workload scan_by_tree(Terms terms) {
  const Numbers in = terms.draw(2 * terms.n);
  Numbers out(in.size());
  std::exclusive_scan(in.begin(), in.end(), out.begin(), std::int64_t{0});
  return {{terms.n}, {input(in), output(out)}};
}

Workload compaction(Terms terms) {
  Numbers in = terms.draw(terms.n - 2);
  in.back() = 99;
  Numbers kept(terms.n);
  std::ranges::copy_if(in, kept.begin(), [](std::int64_t number) { return number >= 50; });
  return {{terms.n}, {input(in), zeroed_output(kept), value(in.size())}};
}

Workload threshold(Terms terms) {
  constexpr std::size_t kActive = 5;
  const Numbers in = terms.draw(terms.n);
  Numbers out(terms.n);
  for (std::size_t i = 0; i < kActive; ++i) out[terms.n - 1 - i] = in[i] > 5 ? in[i] : 0;
  return {{terms.n}, {input(in), output(out), value(kActive), value(kActive)}};
}

Workload sum_by_halves(Terms terms) {
  const Numbers in = terms.draw(2 * terms.n - 3);
  Numbers totals(2);
  for (std::size_t i = 0; i < in.size(); ++i) totals[i / terms.n] += in[i];
  return {{2 * terms.n}, {input(in), output(totals), value(in.size())}};
}

Workload strided_range(Terms terms) {
  const Numbers in = terms.draw(4 * terms.n + 3, 10'000);
  const auto [low, high] = std::ranges::minmax(in);
  return {{terms.n}, {input(in), output({low, high}), value(in.size())}};
}

Workload index_of_largest(Terms terms) {
  Numbers in = terms.draw(2 * terms.n);
  Numbers winners;
  for (const auto group : halves(in))
    winners.push_back(&*std::ranges::max_element(group) - in.data());
  return {{in.size()}, {input(in), output(winners, Element::u32)}};
}

Workload dot_by_atomics(Terms terms) {
  const Numbers a = terms.draw(3 * terms.n + 1);
  const Numbers b = terms.draw(a.size());
  const std::int64_t total = std::inner_product(a.begin(), a.end(), b.begin(), std::int64_t{0});
  return {{2 * terms.n}, {input(a), input(b), zeroed_output({total}), value(a.size())}};
}

Workload bitonic_sort(Terms terms) {
  const Numbers in = terms.draw(2 * terms.n, 10'000);
  Numbers out = in;
  for (const auto group : halves(out)) std::ranges::sort(group);
  return {{in.size()}, {input(in), output(out)}};
}

Workload histogram(Terms terms) {
  const Numbers in = terms.draw(3 * terms.n + 1);
  Numbers counts(25);
  for (const std::int64_t number : in) ++counts[number / 4];
  return {{2 * terms.n}, {input(in), zeroed_output(counts, Element::u32), value(in.size())}};
}

Workload matrix_product(Terms terms) {
  const std::size_t side = terms.n + 3;
  const Numbers a = terms.draw(side * side, 30);
  const Numbers b = terms.draw(side * side, 30);
  Numbers product(side * side);
  for (std::size_t i = 0; i < product.size(); ++i) {
    for (std::size_t k = 0; k < side; ++k)
      product[i] += a[i / side * side + k] * b[k * side + i % side];
  }
  return {{2 * terms.n, 2 * terms.n}, {input(a), input(b), output(product), value(side)}};
}

Workload stencil(Terms terms) {
  const std::size_t side = terms.n + 3;
  const Numbers image = terms.draw(side * side);
  Numbers out;
  for (std::size_t i = 0; i < image.size(); ++i) {
    const std::size_t x = i % side;
    const std::size_t y = i / side;
    const std::int64_t across = image[x > 0 ? i - 1 : i] + image[x + 1 < side ? i + 1 : i];
    const std::int64_t down = image[y > 0 ? i - side : i] + image[y + 1 < side ? i + side : i];
    out.push_back(across + down - 4 * image[i]);
  }
  return {{2 * terms.n, 2 * terms.n}, {input(image), output(out), value(side)}};
}

Workload sliding_window(Terms terms) {
  const std::size_t count = 4 * terms.n - 6;
  const Numbers in = terms.draw(count + 2);
  Numbers medians(4 * terms.n);
  for (std::size_t i = 0; i < count; ++i) {
    std::array window{in[i], in[i + 1], in[i + 2]};
    std::ranges::sort(window);
    medians[i] = window[1];
  }
  return {{terms.n}, {input(in), zeroed_output(medians), value(count)}};
}

template <class Word>
std::int64_t digest_of(Word key, Word id, int rounds) {
  std::array<Word, 4> words{key, 0x9e3779b9U, 0x7f4a7c15U, id};
  const auto mix = [&](int to, int from, int turn) {
    words.at(to) += words.at(from);
    words.at(from) = std::rotl(words.at(from) ^ words.at(to), turn);
  };
  for (int round = 0; round < rounds; ++round) {
    mix(0, 1, 7);
    mix(2, 3, 13);
    mix(round % 4, (round + 3) % 4, round + 1);
  }
  return static_cast<std::int64_t>(words[0] ^ words[1] ^ words[2] ^ words[3]);
}

Workload hash_rounds(Terms terms) {
  constexpr int kRounds = 10;
  const Numbers keys = terms.draw(2 * terms.n, 1'000'000'000);
  Numbers digests;
  for (std::size_t id = 0; id < keys.size(); ++id) {
    digests.push_back(terms.element == Element::u32
                          ? digest_of<std::uint32_t>(keys[id], id, kRounds)
                          : digest_of<std::uint64_t>(keys[id], id, kRounds));
  }
  return {{keys.size()}, {input(keys), output(digests), value(kRounds)}};
}

Workload series_sum(Terms terms) {
  constexpr std::int64_t kTerms = 10;
  constexpr std::int64_t kStep = 3;
  const Numbers firsts = terms.draw(terms.n);
  Numbers totals;
  for (const std::int64_t first : firsts)
    totals.push_back(kTerms * first + kStep * kTerms * (kTerms - 1) / 2);
  return {{terms.n}, {input(firsts), output(totals), value(kTerms), value(kStep)}};
}

Workload nearest_point(Terms terms) {
  const std::size_t count = 2 * terms.n;
  const Numbers points = terms.draw(2 * count);
  Numbers nearest(count, 30'000);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t other = 0; other < count; ++other) {
      const std::int64_t x = points[2 * other] - points[2 * i];
      const std::int64_t y = points[2 * other + 1] - points[2 * i + 1];
      if (other != i) nearest[i] = std::min(nearest[i], x * x + y * y);
    }
  }
  return {{count}, {input(points), output(nearest), value(count)}};
}

std::vector<Algorithm> table() {
  using enum Element;
  const std::vector floats{f32, f64};
  const std::vector int_first{i32, f32, i16, i64};
  const std::vector float_first{f32, i32, i16, f64};
  const std::vector<std::size_t> any_side{64, 27, 128};
  const std::vector<std::size_t> power_of_two{64, 8, 128};
  const std::vector<std::size_t> square{8, 3, 11};
  return {
      {"fft-butterflies", "FFT butterflies with fma", fft_butterflies, floats, any_side},
      {"fft-passes", "FFT passes through local memory", fft_passes, floats, {32, 4, 128}},
      {"transpose", "a tiled transpose", transpose, float_first, square},
      {"reverse", "a reversal in local memory", reverse, int_first, any_side},
      {"rotate", "a rotation in local memory", rotate, int_first, any_side},
      {"scan-by-steps", "a scan in doubling steps", scan_by_steps, int_first, any_side},
      {"scan-by-tree", "a scan up and down a tree", scan_by_tree, int_first, power_of_two},
      {"compaction", "a stream compaction", compaction, int_first, any_side},
      {"threshold", "a threshold behind a bounds check", threshold, int_first, {16, 27, 128}},
      {"sum-by-halves", "a sum by halves", sum_by_halves, float_first, power_of_two},
      {"strided-range", "a strided minimum and maximum", strided_range, float_first, any_side},
      {"index-of-largest", "a reduction of structs", index_of_largest, float_first, {50, 7, 128}},
      {"dot-by-atomics", "a dot product by atomics", dot_by_atomics, {i32, u32}, any_side},
      {"bitonic-sort", "a bitonic sort", bitonic_sort, int_first, power_of_two},
      {"histogram", "a histogram", histogram, {u8, f32, i32}, {64, 9, 128}},
      {"matrix-product", "a tiled matrix product", matrix_product, float_first, square},
      {"stencil", "a stencil with a halo", stencil, float_first, square},
      {"sliding-window",
       "a median in a sliding window",
       sliding_window,
       float_first,
       {32, 27, 128}},
      {"hash-rounds", "the rounds of a hash", hash_rounds, {u32, u64}, any_side},
      {"series-sum", "the sum of a series", series_sum, int_first, any_side},
      {"nearest-point", "a search of points in tiles", nearest_point, float_first, {32, 27, 128}},
  };
}

}  // namespace
}  // namespace algorithm

WholeNumbers WorkloadTerms::draw(std::size_t count, std::uint32_t end) {
  seed = pattern(seed, count);
  WholeNumbers numbers(count);
  for (std::size_t i = 0; i < count; ++i) numbers[i] = pattern(pattern(seed, i), 0) % end;
  return numbers;
}

const std::vector<Algorithm>& algorithms() {
  static const std::vector<Algorithm> all = algorithm::table();
  return all;
}

}  // namespace clprobe
