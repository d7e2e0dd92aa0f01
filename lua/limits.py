"""What one Lua process may use."""

MEMORY_BYTES = 2 * 1024 * 1024
SOURCE_BYTES = 32 * 1024

INSTRUCTIONS_PER_EVENT = 200_000
# Backstops for work that instructions do not measure: in Lua alone, and with the host's share.
LUA_TIME_S = 0.020
EVENT_TIME_S = 0.050

# Plain data in one call, or in the store.
DATA_DEPTH = 16
DATA_VALUES = 4096
DATA_TEXT_BYTES = 1024 * 1024
STORE_TIME_S = 0.040

HANDLERS_PER_EVENT = 16
WAITING = 64
PATTERN_BYTES = 1024
LOG_LINE_CHARACTERS = 500
ERROR_CHARACTERS = 300
