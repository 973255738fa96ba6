#pragma once

#include <cstdint>
#include <ctime>

namespace skep {

// Hive keeps times as 32-bit seconds.
inline int32_t NowSeconds() { return static_cast<int32_t>(std::time(nullptr)); }

}  // namespace skep
