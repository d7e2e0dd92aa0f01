-- world.sleep and world.after.

local timers = {}
local waiting, count, last_token = {}, 0, 0

local function schedule(name, seconds)
  if type(seconds) ~= "number" or not (seconds >= 0 and seconds < math.huge) then
    fail(name .. ": the seconds must be a number, zero or more")
  end
  if count >= WAITING then fail(name .. ": at most " .. WAITING .. " sleeps and timers may wait at once") end
  charge(200)
  last_token = last_token + 1
  ask(name, "wake_after", seconds, last_token)
  return last_token
end

-- With no thread, `body` gets a new one when it is woken.
function timers.park(token, thread, body)
  waiting[token], count = { thread, body }, count + 1
end

function timers.wake(token)
  local waiter = waiting[token]
  if not waiter then return end
  waiting[token], count = nil, count - 1
  local thread, body = waiter[1], waiter[2]
  run(thread or new_thread(body), body)
end

function timers.sleep(seconds)
  if pinned or not coroutine.isyieldable() then
    fail("world.sleep: cannot sleep inside a function that a library calls, such as a comparator for sort")
  end
  coroutine.yield(SLEEP, schedule("world.sleep", seconds))
  return true
end

function timers.after(...)
  local seconds, body = ...
  if type(body) == "function" then
    timers.park(schedule("world.after", seconds), nil, body)
    return true
  end
  local _, cost = ask("world.after", "lookup", "world.after")
  if not cost then fail("world.after: needs the seconds and a function") end
  return host_function("world.after", cost)(...)
end

return timers
