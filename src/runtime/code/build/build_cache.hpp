// Which replies of the compiler are kept, and under which keys. A cache that is switched off or
// cannot be used finds and stores nothing.
#pragma once

#include "artifact/build.hpp"
#include "artifact/join.hpp"

namespace weft {

/// Names a request to this build of Weft. That of a BuildRequest leaves out its directory.
std::string request_key(const BuildRequest& request);
std::string request_key(const CodeRequest& request);
std::string request_key(const JoinRequest& request);

/// None unless every file that the build looked for is as it was.
std::optional<BuildReply> find_cached(const std::string& key, const BuildRequest& request);
std::optional<KernelCode> find_cached(const std::string& key, const CodeRequest& request);
std::optional<KernelCode> find_cached(const std::string& key, const JoinRequest& request);

/// Failures are not kept.
void store_cached(const std::string& key, const BuildRequest& request, const BuildReply& reply);
void store_cached(const std::string& key, const CodeRequest& request, const KernelCode& code);
void store_cached(const std::string& key, const JoinRequest& request, const KernelCode& code);

/// What a device has learnt about the code with that key.
std::optional<Bytes> find_note(const std::string& key, std::string_view topic);
void store_note(const std::string& key, std::string_view topic, std::string_view note);

} // namespace weft
