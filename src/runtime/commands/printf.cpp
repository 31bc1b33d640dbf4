#include "runtime/commands/printf.hpp"

#include "artifact/launch.hpp"
#include "runtime/core/opencl.hpp"
#include "support/bytes.hpp"

#include <CL/cl_half.h>

#include <bit>
#include <clocale>
#include <cstdio>
#include <cstring>
#include <optional>

namespace weft {
namespace {

constexpr size_t max_digits = 5; ///< Of a width or a precision

struct Argument {
  PrintfItem::Kind kind;
  uint32_t components;
  std::string_view data;

  /// A 3-vector may have the size of a 4-vector.
  size_t component_size() const {
    return data.size() / (components == 3 && data.size() % 3 != 0 ? 4 : components);
  }

  uint64_t bits(uint32_t component) const {
    uint64_t value = 0;
    std::memcpy(&value, data.data() + component * component_size(), component_size());
    return value;
  }
};

/// %[flags][width][.precision][vN][length]conversion
struct Conversion {
  std::string_view text;
  std::string style; ///< Up to the precision, as C's printf takes it
  uint32_t integer_size = 4;
  char letter = 0; ///< Zero if it is invalid
};

std::string_view take(std::string_view& text, size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_any(std::string_view& text, std::string_view characters) {
  return take(text, text.find_first_not_of(characters));
}

Conversion take_conversion(std::string_view& format) {
  constexpr std::string_view digits = "0123456789";
  const std::string_view start = format;
  Conversion conversion;
  take(format, 1);
  take_any(format, "-+ #0");
  bool valid = take_any(format, digits).size() <= max_digits;
  if (format.starts_with('.')) {
    take(format, 1);
    valid &= take_any(format, digits).size() <= max_digits;
  }
  conversion.style = start.substr(0, start.size() - format.size());
  if (format.starts_with('v')) {
    take(format, 1);
    take_any(format, digits);
  }
  const std::string_view length = take_any(format, "hlzjt");
  if (!length.empty() && length != "hl")
    conversion.integer_size = length == "hh" ? 1 : length == "h" ? 2 : 8;
  const std::string_view letter = take(format, 1);
  if (valid && !letter.empty())
    conversion.letter = letter.front();
  conversion.text = start.substr(0, start.size() - format.size());
  return conversion;
}

std::optional<PrintfItem> take_item(std::string_view& bytes) {
  PrintfItem item{};
  if (bytes.size() < sizeof item)
    return std::nullopt;
  std::memcpy(&item, take(bytes, sizeof item).data(), sizeof item);
  return item;
}

std::optional<Argument> take_argument(std::string_view& record) {
  const std::optional<PrintfItem> item = take_item(record);
  if (!item || item->size > record.size())
    return std::nullopt;
  const Argument argument{static_cast<PrintfItem::Kind>(item->tag >> 16), item->tag & 0xffff,
                          take(record, round_up(item->size, 8)).substr(0, item->size)};
  if (argument.kind == PrintfItem::text)
    return argument.components == 1 ? std::optional(argument) : std::nullopt;
  if (argument.components == 0 || argument.component_size() == 0 || argument.component_size() > 8)
    return std::nullopt;
  return argument;
}

template <class T>
void append(std::string& text, const std::string& format, T value) {
  const size_t start = text.size();
  const int length = std::max(0, std::snprintf(nullptr, 0, format.c_str(), value));
  text.resize(start + length);
  std::snprintf(&text[start], length + 1, format.c_str(), value);
}

int64_t sign_extend(uint64_t bits, size_t size) {
  return static_cast<int64_t>(bits << (64 - 8 * size)) >> (64 - 8 * size);
}

double to_double(uint64_t bits, size_t size) {
  if (size == 2)
    return cl_half_to_float(bits);
  return size == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                   : std::bit_cast<double>(bits);
}

/// False if the conversion does not fit the argument.
bool append_component(std::string& text, const Conversion& conversion, const Argument& argument,
                      uint32_t component, std::span<const std::string> strings) {
  if (argument.kind == PrintfItem::text) {
    if (conversion.letter == 's')
      append(text, conversion.style + 's', std::string(argument.data).c_str());
    return conversion.letter == 's';
  }
  const uint64_t bits = argument.bits(component);
  const size_t size = argument.component_size();
  const char letter = conversion.letter;
  const auto is_one_of = [letter](std::string_view set) { return set.find(letter) != set.npos; };
  const size_t integer_size = std::min<size_t>(size, conversion.integer_size);

  if (is_one_of("di"))
    append(text, conversion.style + "ld", sign_extend(bits, integer_size));
  else if (is_one_of("ouxX"))
    append(text, conversion.style + 'l' + letter, bits & ~0ULL >> (64 - 8 * integer_size));
  else if (is_one_of("fFeEgGaA") && argument.kind == PrintfItem::floating)
    append(text, conversion.style + letter, to_double(bits, size));
  else if (letter == 'c')
    append(text, conversion.style + letter, static_cast<int>(bits & 0xff));
  else if (letter == 'p')
    append(text, conversion.style + letter, reinterpret_cast<void*>(bits));
  else if (letter == 's' && argument.kind == PrintfItem::string && bits < strings.size())
    append(text, conversion.style + letter, strings[bits].c_str());
  else
    return false;
  return true;
}

void append_record(std::string& text, std::string_view format, std::string_view arguments,
                   std::span<const std::string> strings) {
  for (text += take(format, format.find('%')); !format.empty();
       text += take(format, format.find('%'))) {
    const Conversion conversion = take_conversion(format);
    if (conversion.letter == '%') {
      text += '%';
      continue;
    }
    const std::optional<Argument> argument = take_argument(arguments);
    if (!argument || !append_component(text, conversion, *argument, 0, strings)) {
      text += conversion.text;
      continue;
    }
    for (uint32_t component = 1; component < argument->components; ++component)
      append_component(text += ',', conversion, *argument, component, strings);
  }
}

std::optional<std::string_view> take_format(uint32_t index, std::string_view& arguments,
                                            std::span<const std::string> strings) {
  if (index < strings.size())
    return strings[index];
  const std::optional<Argument> first = take_argument(arguments);
  if (index != PrintfItem::format_follows || !first || first->kind != PrintfItem::text)
    return std::nullopt;
  return first->data;
}

/// The application's locale must not change a kernel's decimal point.
class PlainLocale {
public:
  PlainLocale() {
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    previous_ = uselocale(plain);
  }
  PlainLocale(const PlainLocale&) = delete;
  ~PlainLocale() { uselocale(previous_); }

private:
  locale_t previous_;
};

} // namespace

std::string format_printf(std::string_view records, std::span<const std::string> strings) {
  const PlainLocale locale;
  std::string text;
  while (const std::optional<PrintfItem> head = take_item(records)) {
    if (head->size < sizeof *head || head->size - sizeof *head > records.size())
      break;
    std::string_view arguments = take(records, head->size - sizeof *head);
    const std::optional<std::string_view> format = take_format(head->tag, arguments, strings);
    if (!format)
      break;
    append_record(text, *format, arguments, strings);
  }
  return text;
}

} // namespace weft
