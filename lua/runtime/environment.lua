-- Builds the globals that a script sees, from a list of what is allowed, and drops what nothing needs.

local function on_first_call(name)
  local guarded
  return function(...)
    guarded = guarded or provide("_G", name)
    return guarded(...)
  end
end

-- With no argument, gives the script's store (nil if it is empty or no table) and its type. With one, refills it.
local function access_store(contents, zero_byte)
  local store = rawget(script_globals, "store")
  local kind = type(store)
  if not contents then return kind == "table" and next(store) ~= nil and store or nil, kind end
  if kind ~= "table" then
    store = {}
    rawset(script_globals, "store", store)
  end
  for key in next, store do rawset(store, key, nil) end
  for key, value in next, contents do rawset(store, key, value) end
  if zero_byte then saw_zero_byte() end
end

function boot(...)
  local seed, host_libraries
  late, cap, uncap, used_bytes, serve, seed, host_libraries = ...
  math.randomseed(seed)
  -- Each collection runs to its end at once, so the meter hears of a grown heap without delay.
  collectgarbage("incremental")
  collectgarbage("param", "stepmul", 0)

  local globals = { _VERSION = _VERSION, store = {}, events = { on = on } }
  globals._G = globals
  for name in string.gmatch("assert error ipairs next pairs rawequal rawget rawlen select type", "%S+") do
    globals[name] = _ENV[name]
  end
  for _, name in ipairs { select(2, serve("members", "_G")) } do
    globals[name] = on_first_call(name)
  end
  for name in string.gmatch("coroutine math string table utf8 world " .. host_libraries, "%S+") do
    if not globals[name] then
      globals[name] = setmetatable({}, unfilled)
      library_names[globals[name]] = name
    end
  end
  getmetatable("").__index = globals.string
  script_globals = globals

  local registry = debug.getregistry()
  for name in string.gmatch("_LOADED _PRELOAD _CLIBS FILE* _IO_input _IO_output", "%S+") do
    registry[name] = nil
  end
  string.dump = nil
  for name in string.gmatch("boot on debug dofile io loadfile os package print python require warn", "%S+") do
    _ENV[name] = nil
  end
  return enter, access_store, rawequal, outgoing
end
