-- The coroutine library. A sleep passes up through the script's own coroutines to the event's thread.

local guarded = {}
local real = coroutine
-- True for the script's own coroutines, and false while one sleeps. An event's thread is not in here.
local awake = setmetatable({}, { __mode = "k" })

local function require_type(name, value, kind)
  if type(value) ~= kind then
    fail("bad argument #1 to '" .. name .. "' (" .. kind .. " expected, got " .. type(value) .. ")")
  end
end

-- Each thread counts towards its next hook separately, so the clock is read whenever another takes over.
local function switch_to(thread)
  charge(20)
  check_time()
  watch(thread)
end

local function resumed(thread, was_pinned, ok, ...)
  if ok and rawequal((...), SLEEP) then
    awake[thread] = false
    real.yield(...)
    awake[thread] = true
    switch_to(thread)
    return resumed(thread, was_pinned, real.resume(thread))
  end
  pinned = was_pinned
  if not ok then
    if stopped or ... == "not enough memory" then place = place or where(thread) end
    screen((...))
  end
  switch_to((real.running()))
  return ok, ...
end

function guarded.create(body)
  require_type("create", body, "function")
  local thread = new_thread(body)
  awake[thread] = true
  return thread
end

function guarded.resume(thread, ...)
  require_type("resume", thread, "thread")
  if not awake[thread] and real.status(thread) ~= "dead" then return false, "cannot resume non-suspended coroutine" end
  switch_to(thread)
  -- A sleep could not pass a C function that lies between here and the event's thread.
  local was_pinned = pinned
  pinned = was_pinned or not real.isyieldable() or nil
  return resumed(thread, was_pinned, real.resume(thread, ...))
end

function guarded.status(thread)
  require_type("status", thread, "thread")
  local status = real.status(thread)
  return status == "suspended" and not awake[thread] and "normal" or status
end

function guarded.close(thread)
  if thread == nil then thread = real.running() end
  require_type("close", thread, "thread")
  local status = guarded.status(thread)
  if status == "normal" or status == "running" and not awake[thread] then
    fail("cannot close a " .. status .. " coroutine")
  end
  switch_to(thread)
  return resumed(thread, pinned, real.close(thread))
end

local function unwrapped(thread, ok, ...)
  if ok then return ... end
  local problem = ...
  if real.status(thread) == "dead" then
    local closed, last = guarded.close(thread)
    if not closed then problem = last end
  end
  if type(problem) == "string" then fail(problem) end
  error(problem)
end

function guarded.wrap(body)
  require_type("wrap", body, "function")
  local thread = guarded.create(body)
  return function(...) return unwrapped(thread, guarded.resume(thread, ...)) end
end

function guarded.yield(...)
  if not awake[real.running()] then fail("attempt to yield from outside a coroutine (to wait, use world.sleep)") end
  return real.yield(...)
end

function guarded.running()
  local thread = real.running()
  return thread, not awake[thread]
end

function guarded.isyieldable(thread)
  if thread == nil then thread = real.running() end
  require_type("isyieldable", thread, "thread")
  return awake[thread] ~= nil and real.isyieldable(thread)
end

return guarded
