#include "kernel.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>
#include <stdexcept>

namespace weft::ptx {
namespace {

std::vector<std::string> split(const std::string& text) {
  constexpr std::string_view signs = "{}[](),;:+@!=<>", spaces = " \t\n";
  std::vector<std::string> tokens;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find("//"));
    const size_t start = std::min(line.find_first_not_of(spaces), line.size());
    const auto begins = [&](const char* word) {
      return std::string_view(line).substr(start).starts_with(word);
    };
    if (begins(".section"))
      break;
    if (begins(".loc\t") || begins(".loc ") || begins(".file"))
      continue;
    bool is_in_word = false;
    for (const char letter : line) {
      const bool is_sign = signs.find(letter) != signs.npos,
                 is_space = spaces.find(letter) != spaces.npos;
      if (!is_space && (is_sign || !is_in_word))
        tokens.emplace_back();
      if (!is_space)
        tokens.back() += letter;
      is_in_word = !is_sign && !is_space;
    }
  }
  return tokens;
}

bool is_number(const std::string& token) {
  return token[0] == '-' || std::isdigit(token[0]) != 0;
}

uint64_t number_of(const std::string& token) {
  const bool is_real = token.starts_with("0f") || token.starts_with("0d");
  return is_real ? std::stoull(token.substr(2), nullptr, 16) : std::stoull(token, nullptr, 0);
}

bool read_type(const std::string& word, Type& type) {
  if (word == "pred")
    type = {'p', 1};
  else if (word.size() > 1 && std::strchr("busf", word[0]) && std::isdigit(word[1]) != 0)
    type = {word[0], static_cast<unsigned>(std::stoul(word.substr(1))),
            word.ends_with("x2") ? 2U : 1U};
  else
    return false;
  return true;
}

class Parser {
public:
  explicit Parser(const std::string& text) : tokens_(split(text)) {
    for (unsigned d = 0; d < 3; ++d) {
      const std::string axis(1, "xyz"[d]);
      names_["%tid." + axis] = {thread_id + d};
      names_["%ntid." + axis] = {block_size + d};
      names_["%ctaid." + axis] = {block_id + d};
    }
    names_["%laneid"] = {lane_id};
    names_["_"] = {sink};
  }

  Kernel run() {
    for (std::string token; (token = take()) != "{";)
      if (token == ".global" || token == ".shared" || token == ".param")
        declare(token);
    // Twice, since a label may be used before it is defined.
    for (const size_t body = next_; const int pass : {0, 1}) {
      next_ = body;
      kernel_.code.clear();
      kernel_.stack_bytes = 0;
      while (next_ < tokens_.size())
        read_statement(pass == 1);
    }
    return std::move(kernel_);
  }

private:
  const std::string& peek() const { return tokens_.at(next_); }
  const std::string& take() { return tokens_.at(next_++); }
  bool skip(std::string_view token) {
    return next_ < tokens_.size() && peek() == token && ++next_ != 0;
  }

  void declare(const std::string& space) {
    Type type;
    uint64_t alignment = 0;
    bool is_pointer = false;
    while (peek()[0] == '.') {
      const std::string& word = take();
      is_pointer |= word == ".ptr";
      if (word == ".align")
        alignment = number_of(take());
      else
        read_type(word.substr(1), type);
    }
    const uint64_t unit = type.bits / 8;
    alignment = alignment == 0 || is_pointer ? unit : alignment;
    Operand& symbol = names_[take()];
    uint64_t size = unit;
    if (skip("[") && !skip("]")) {
      size *= number_of(take());
      skip("]");
    }
    const auto aligned = [&](uint64_t offset) {
      return (offset + alignment - 1) / alignment * alignment;
    };
    if (space == ".param") {
      const std::vector<Parameter>& earlier = kernel_.parameters;
      symbol.constant = earlier.empty() ? 0 : aligned(earlier.back().offset + earlier.back().size);
      kernel_.parameters.push_back({symbol.constant, size});
    } else if (space == ".local") {
      symbol.constant = aligned(kernel_.stack_bytes);
      kernel_.stack_bytes = symbol.constant + size;
    } else if (space == ".global") {
      symbol.constant = aligned(reinterpret_cast<uint64_t>(
          kernel_.constants.emplace_back((size + alignment) / 8 + 1).data()));
      if (skip("="))
        for (auto* next = reinterpret_cast<char*>(symbol.constant);
             const Operand& value : read_operand(true)) {
          std::memcpy(next, &value.constant, unit);
          next += unit;
        }
    }
  }

  std::vector<Operand> read_operand(bool knows_labels) {
    std::vector<Operand> list;
    if (skip("{")) {
      for (; !skip("}"); skip(","))
        list.push_back(read_operand(knows_labels)[0]);
      return list;
    }
    const bool is_address = skip("[");
    const std::string& token = take();
    if (tables_.contains(token))
      return tables_[token];
    if (is_number(token))
      list = {{0, number_of(token)}};
    else if (names_.contains(token))
      list = {names_[token]};
    else if (token[0] != '$')
      list = {names_[token] = {kernel_.registers++}};
    else if (knows_labels)
      throw std::runtime_error("unknown symbol " + token);
    if (skip("+"))
      list.at(0).constant += number_of(take());
    if (is_address)
      skip("]");
    return list;
  }

  void read_statement(bool knows_labels) {
    if (skip("{") || skip("}") || skip(";"))
      return;
    if (skip(".local"))
      return declare(".local");
    if (peek()[0] == '.') {
      while (take() != ";")
        continue;
      return;
    }
    if (tokens_.at(next_ + 1) == ":") {
      const std::string& label = take();
      skip(":");
      if (!skip(".branchtargets")) {
        names_[label] = {0, kernel_.code.size()};
        return;
      }
      for (tables_[label].clear(); !skip(";"); skip(","))
        tables_[label].push_back(names_[take()]);
      return;
    }
    Instruction& instruction = kernel_.code.emplace_back();
    if (skip("@")) {
      instruction.guard_is_negated = skip("!");
      instruction.guard = read_operand(true)[0];
    }
    std::istringstream words(take());
    std::getline(words, instruction.name, '.');
    for (std::string word; std::getline(words, word, '.');) {
      if (Type type; read_type(word, type))
        instruction.types.push_back(type);
      else
        instruction.modifiers.push_back(word);
    }
    for (; !skip(";"); skip(","))
      instruction.operands.push_back(read_operand(knows_labels));
  }

  std::vector<std::string> tokens_;
  size_t next_ = 0;
  std::map<std::string, Operand> names_;
  std::map<std::string, std::vector<Operand>> tables_;
  Kernel kernel_;
};

} // namespace

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

Kernel parse(const std::string& text) {
  return Parser(text).run();
}

} // namespace weft::ptx
