-- Runs the top level, handlers and timers, each in a thread of its own.

local handlers, entries = {}, {}

function on(name, handler)
  if type(name) ~= "string" or type(handler) ~= "function" then
    fail("events.on: needs an event's name and a function")
  end
  local list = handlers[name] or {}
  if #list >= HANDLERS_PER_EVENT then
    fail("events.on: an event may have at most " .. HANDLERS_PER_EVENT .. " handlers")
  end
  charge(100)
  ask("events.on", "listen", string.sub(name, 1, 40))
  list[#list + 1] = handler
  handlers[name] = list
end

-- `body` is blamed for a failure when tail calls have left no script line on the stack.
function run(thread, body, ...)
  root, root_body = thread, body
  watch(thread)
  local ok, problem, token = coroutine.resume(thread, ...)
  if not ok then error(problem, 0) end
  if token and rawequal(problem, SLEEP) then need("timers").park(token, thread, body) end
  root, root_body = nil, nil
end

-- What a sleeping thread yields: any value that no script can get hold of.
SLEEP = handlers

-- Some sources take the compiler quadratic time, so it is fed in pieces and the clock is read between them.
function compile(path, source)
  charge(#source // 4)
  local at = -1023
  local body, problem = load(function()
    at = at + 1024
    if at > 1 then check_time() end
    return string.sub(source, at, at + 1023)
  end, "@" .. path, "t", script_globals)
  if not body then screen(problem) end
  return body, problem
end

function entries.start(path, source)
  first_line = path .. ":1"
  local body, problem = compile(path, source)
  if not body then error(problem, 0) end
  first_line = nil
  run(new_thread(body), body)
end

function entries.deliver(event, ...)
  local list = handlers[event]
  for index = 1, list and #list or 0 do
    if index > 1 then check_time() end
    run(new_thread(list[index]), list[index], ...)
  end
end

function entries.wake(token)
  need("timers").wake(token)
end

local function capped(entry, zero_byte, ...)
  cap()
  if zero_byte then saw_zero_byte() end
  entries[entry](...)
  -- Values cross with the cap off, so the script may have been handed more than it can keep.
  if used_bytes() > MEMORY_BYTES then need("failure").check_memory() end
end

-- Returns nothing, or the limit passed, the message and the place.
function enter(...)
  refill()
  local ok, problem = pcall(capped, ...)
  uncap()
  if not ok then return load(select(2, serve("bytecode", "failure")), "", "b")().describe(problem) end
end
