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
    // Twice, since a label or a function may be used before it is defined.
    for (const bool is_last : {false, true}) {
      knows_labels_ = is_last;
      next_ = 0;
      kernel_ = {.registers = kernel_.registers};
      while (next_ < tokens_.size()) {
        const std::string& token = take();
        if (token == ".global" || token == ".shared")
          declare(token);
        else if (token == ".entry" || token == ".func")
          read_function(token == ".entry");
      }
    }
    return std::move(kernel_);
  }

private:
  struct Function {
    size_t start = 0;
    std::vector<Parameter> results, parameters; ///< On the stack
  };

  const std::string& peek() const { return tokens_.at(next_); }
  const std::string& take() { return tokens_.at(next_++); }
  bool skip(std::string_view token) {
    const bool is_next = next_ < tokens_.size() && peek() == token;
    next_ += is_next ? 1 : 0;
    return is_next;
  }

  Operand register_named(const std::string& name) {
    const auto [place, is_new] = names_.emplace(name, Operand{kernel_.registers});
    kernel_.registers += is_new ? 1 : 0;
    return place->second;
  }

  Operand return_address_of(const std::string& function) {
    return register_named(function + "%return");
  }

  /// A list in parentheses, if there is one.
  template <class Read>
  std::vector<Parameter> read_parameters(Read read) {
    std::vector<Parameter> list;
    if (skip("("))
      for (; !skip(")"); skip(","))
        list.push_back(read());
    return list;
  }

  void read_function(bool is_entry) {
    const auto read_declaration = [&] {
      skip(".param");
      return is_entry ? declare(".param") : declare_call_parameter();
    };
    Function function{.start = kernel_.code.size(), .results = read_parameters(read_declaration)};
    function_ = take();
    function.parameters = read_parameters(read_declaration);
    while (peek() != "{" && peek() != ";")
      take();
    if (take() == ";")
      return;
    functions_[function_] = function;
    in_entry_ = is_entry;
    if (is_entry)
      kernel_.start = function.start;
    for (unsigned depth = 1; depth > 0;) {
      if (skip("{"))
        ++depth;
      else if (skip("}"))
        --depth;
      else
        read_statement();
    }
  }

  Parameter declare_call_parameter() {
    const Parameter parameter = declare(".local");
    call_parameters_[declared_] = parameter;
    return parameter;
  }

  void add(const std::string& name, const std::vector<Operand>& operands) {
    Instruction& instruction = kernel_.code.emplace_back(Instruction{.name = name, .types = {{}}});
    for (const Operand& operand : operands)
      instruction.operands.push_back({operand});
  }

  void add_copies(const std::vector<Parameter>& to, const std::vector<Parameter>& from) {
    if (!std::ranges::equal(to, from, {}, &Parameter::size, &Parameter::size))
      throw std::runtime_error("a call does not match its function");
    for (size_t index = 0; index < to.size(); ++index)
      add("copy", {{0, to[index].offset}, {0, from[index].offset}, {0, to[index].size}});
  }

  void read_call() {
    const auto read_name = [&] { return call_parameters_.at(take()); };
    const std::vector<Parameter> results = read_parameters(read_name);
    skip(",");
    const std::string& name = take();
    skip(",");
    const std::vector<Parameter> arguments = read_parameters(read_name);
    const Function callee = knows_labels_ ? functions_.at(name) : Function{0, results, arguments};
    add_copies(callee.parameters, arguments);
    add("mov", {return_address_of(name), {0, kernel_.code.size() + 2}});
    add("bra", {{0, callee.start}});
    add_copies(results, callee.results);
  }

  Parameter declare(const std::string& space) {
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
    Operand& symbol = names_[declared_ = take()];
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
             const Operand& value : read_operand()) {
          std::memcpy(next, &value.constant, unit);
          next += unit;
        }
    }
    return {symbol.constant, size};
  }

  std::vector<Operand> read_operand() {
    std::vector<Operand> list;
    if (skip("{")) {
      for (; !skip("}"); skip(","))
        list.push_back(read_operand()[0]);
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
      list = {register_named(function_ + token)};
    else if (knows_labels_)
      throw std::runtime_error("unknown symbol " + token);
    if (skip("+"))
      list.at(0).constant += number_of(take());
    if (is_address)
      skip("]");
    return list;
  }

  void read_statement() {
    if (skip(";"))
      return;
    if (skip(".local"))
      return void(declare(".local"));
    if (skip(".param"))
      return void(declare_call_parameter());
    if (skip("call") || skip("call.uni"))
      return read_call();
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
      instruction.guard = read_operand()[0];
    }
    std::istringstream words(take());
    std::getline(words, instruction.name, '.');
    for (std::string word; std::getline(words, word, '.');) {
      if (Type type; read_type(word, type))
        instruction.types.push_back(type);
      else
        instruction.modifiers.push_back(word);
    }
    for (; !skip(";"); skip(",")) {
      if (peek() == "[" && call_parameters_.contains(tokens_.at(next_ + 1)))
        std::ranges::replace(instruction.modifiers, std::string("param"), std::string("local"));
      instruction.operands.push_back(read_operand());
    }
    if (instruction.name == "ret" && !in_entry_) {
      instruction.name = "bra";
      instruction.operands = {{return_address_of(function_)}};
    }
  }

  std::vector<std::string> tokens_;
  size_t next_ = 0;
  bool knows_labels_ = false;
  std::string function_; ///< The one that is being read
  bool in_entry_ = false;
  std::string declared_; ///< The last name
  std::map<std::string, Function> functions_;
  std::map<std::string, Parameter> call_parameters_;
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
