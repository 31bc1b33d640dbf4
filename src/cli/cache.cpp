#include "runtime/code/build/cache.hpp"
#include "cli/commands.hpp"
#include "cli/streams.hpp"
#include "cli/text.hpp"
#include "support/settings.hpp"

namespace weft::cli {
namespace {

Cache user_cache() {
  if (settings().cache_dir.empty())
    throw std::runtime_error("there is no cache folder: set WEFT_CACHE_DIR or HOME");
  return {settings().cache_dir, settings().cache_size};
}

} // namespace

int cache_info() {
  const Cache::Usage usage = user_cache().usage();
  print_out("Folder   {}\nEntries  {}\nSize     {} of {}\n", settings().cache_dir.string(),
            usage.entries, size_text(usage.bytes), size_text(settings().cache_size));
  if (!settings().cache)
    print_out("WEFT_CACHE has switched the cache off.\n");
  return 0;
}

int cache_clear() {
  const Cache cache = user_cache();
  const Cache::Usage usage = cache.usage();
  cache.clear();
  print_out("Removed {} ({}) from {}\n", count_text(usage.entries, "entry", "entries"),
            size_text(usage.bytes), settings().cache_dir.string());
  return 0;
}

} // namespace weft::cli
