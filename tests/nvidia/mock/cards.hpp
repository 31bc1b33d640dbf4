#pragma once

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

/// The compute capabilities of the cards that MOCK_CUDA_CARDS lists.
inline std::vector<int> mock_cards() {
  const char* given = std::getenv("MOCK_CUDA_CARDS");
  std::istringstream list(given ? given : "90");
  std::vector<int> cards;
  for (std::string card; std::getline(list, card, ',');)
    cards.push_back(std::stoi(card));
  return cards;
}
