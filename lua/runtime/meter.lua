-- Counts instructions, stops the script for good, and carries requests to Python.
-- `late`, `cap`, `uncap` and `serve` are Python's; see environment.lua.

-- The hook's own instructions use up part of each count.
local STEP <const> = 100
local HOOK_LENGTH <const> = 12

local left = 0
getinfo, sethook, metatable_of, set_metatable = debug.getinfo, debug.sethook, debug.getmetatable, debug.setmetatable

-- "/path.lua:LINE" of the innermost script function of a thread. Trusted code has no lines.
function where(thread)
  for level = 0, 30 do
    local frame = getinfo(thread, level, "Sl")
    if not frame then return end
    if frame.currentline > 0 then return string.sub(frame.source, 2) .. ":" .. frame.currentline end
  end
end

-- Whatever can catch an error calls `screen` on it, so once this is called no more script code runs.
function stop(limit)
  stopped, left = stopped or limit, -1
  uncap()
  place = place or where((coroutine.running()))
  error(stopped, 0)
end

-- Lets ordinary errors by. Running out of stack is final too, because it can strike inside the hook.
function screen(problem)
  if stopped or problem == "not enough memory" then stop("memory") end
  if type(problem) == "userdata" then fault = problem; stop("host") end
  if type(problem) == "string" and string.sub(problem, -14) == "stack overflow" then stop("stack") end
end

-- An ordinary error, at the script's line.
function fail(message)
  local line = where((coroutine.running()))
  error(line and line .. ": " .. message or message, 0)
end

function charge(instructions)
  left = left - instructions
  if left < 0 then stop("instructions") end
end

function check_time()
  if late() then stop("time") end
end

function refill()
  left = INSTRUCTIONS_PER_EVENT
end

function hook()
  left = left - STEP
  if left < 0 then stop("instructions") end
  if late() then stop("time") end
end

-- Every thread needs its own hook. A new one is charged for the step that it may never finish.
function new_thread(body)
  charge(STEP)
  local thread = coroutine.create(body)
  sethook(thread, hook, "", STEP + HOOK_LENGTH)
  return thread
end

function saw_zero_byte() end

local function answer(name, status, ...)
  cap()
  if status == 1 then
    saw_zero_byte()
  elseif status == 2 then
    fail(name .. ": " .. ...)
  elseif status == 3 then
    stop(...)
  end
  return ...
end

-- `name` is the function that a refusal is blamed on.
function ask(name, ...)
  uncap()
  return answer(name, serve(...))
end
