#pragma once

#include <random>
#include <vector>

template <class T = int>
std::vector<T> random_values(size_t count, int limit = 1000) {
  std::mt19937 random(count + limit);
  std::vector<T> values(count);
  for (T& value : values)
    value = static_cast<T>(std::uniform_int_distribution(-limit, limit)(random));
  return values;
}

template <class Function>
auto table(size_t count, Function function) {
  std::vector<decltype(function(count))> values(count);
  for (size_t index = 0; index < count; ++index)
    values[index] = function(index);
  return values;
}
