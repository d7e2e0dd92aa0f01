-- Counts instructions, stops the script for good, and carries requests to Python.
-- `late`, `cap`, `uncap`, `used_bytes` and `serve` are Python's; see environment.lua.

local LONGEST_STEP <const> = 100

local left, step, zero_bytes = 0, LONGEST_STEP, false
-- Emptied by every collection, which is when the size of the heap is looked at again.
local probe = setmetatable({}, { __mode = "v" })
local gethook, sethook = debug.gethook, debug.sethook
getinfo, metatable_of, set_metatable = debug.getinfo, debug.getmetatable, debug.setmetatable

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

local function hook()
  left = left - step
  if left < 0 then stop("instructions") end
  if late() then stop("time") end
  if not probe[1] then watch((coroutine.running())) end
  -- The hook's own instructions count too, so the count starts again here, with one more for the return.
  sethook(hook, "", step + 1)
end

local alarm = { __gc = function() if gethook() then sethook(hook, "", 1) end end }

-- Gives a thread the hook, before it runs. One instruction can read a long string as a number (3 ms), or compare
-- strings of zero bytes (17 ms), so the more the heap could hold before its next collection, the shorter the step.
function watch(thread)
  if not probe[1] then
    probe[1] = setmetatable({}, alarm)
    local used_kib = used_bytes() / 1024
    -- A growing stack gets no emergency collection, so a large heap must not drift up to the cap.
    local pause = used_kib < 300 and 200 or used_kib < 1400 and 125 or 110
    collectgarbage("param", "pause", pause)
    step = math.max(3, math.min(LONGEST_STEP, math.floor((zero_bytes and 7e5 or 5e6) / (used_kib * pause))))
  end
  -- A new thread inherits its maker's count, but not the function.
  local hooked, _, count = gethook(thread)
  if not hooked or count ~= step + 1 then sethook(thread, hook, "", step + 1) end
end

function saw_zero_byte()
  if zero_bytes then return end
  zero_bytes, probe[1] = true, nil
  alarm.__gc()
end

-- A thread is charged for the step that it may never finish.
function new_thread(body)
  charge(LONGEST_STEP)
  return coroutine.create(body)
end

-- Only scalars may be passed to `ask`. lupa ties a table to the thread that passed it, and crashes if Python lets
-- go of it after that thread is freed. Python fetches a table from here, on the main thread.
outgoing = {}

local function answer(name, status, ...)
  outgoing[1] = nil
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
