-- A lift. It takes calls from people and from call buttons, and serves them in turn.
-- All that it must remember is in `store`, so a restart in mid-ride loses nothing.

local FLOORS = {
  { name = "ground", label = "Ground floor" },
  { name = "first", label = "First floor" },
  { name = "second", label = "Second floor" },
}
local STOREY_M = 3
local WAIT_S = 5
-- An event may only do so much, and these keep each one well within that.
local MOST_RIDERS, MOST_BUTTONS = 24, 8

local function show(text)
  world.setReadout("floor", text)
end

local function count_floors_from(y)
  store.heights = {}
  for floor = 1, #FLOORS do
    store.heights[floor] = y + (floor - 1) * STOREY_M
  end
end

local function count_floors_from_here()
  store.at = world.position()
  store.is_on_the_ground = math.abs(store.at.y - world.ground(store.at.x, store.at.z)) < 0.01
  count_floors_from(store.at.y)
  show(FLOORS[1].label)
end

-- It may have been teleported, evicted, or lifted by the ground. It then starts again from whatever is beneath it.
local function notice_being_moved()
  local here, at = world.position(), store.at
  local rise = store.riding and 0 or here.y - at.y
  if not here.moving and math.abs(here.x - at.x) + math.abs(here.z - at.z) + math.abs(rise) > 0.01 then
    world.teleport(here.x, here.y, here.z)
    count_floors_from_here()
    -- Nobody can be carried in the event that teleports the car, so it sets off in the next.
    world.after(0, "wait")
  end
end

local function finish_call()
  for _, button in ipairs(table.remove(store.calls, 1).buttons) do
    world.send(button, "done")
  end
end

local function set_off()
  local call, here = store.calls[1], world.position()
  if not call or here.moving or world.timer("wait") then return end
  -- Landings stay where they were built, but the ground can move.
  if store.is_on_the_ground then store.heights[1] = world.ground(here.x, here.z) end
  if store.heights[1] > store.heights[2] - 1 then count_floors_from(store.heights[1]) end
  local riders = world.riders()
  local ok, reason = world.move(here.x, store.heights[call.floor], here.z)
  if ok then
    for index = 1, math.min(#riders, MOST_RIDERS) do
      world.carry(riders[index])
    end
    store.riding = true
    show("Going to the " .. FLOORS[call.floor].label:lower())
  else
    world.say("The lift cannot go there: " .. reason)
    finish_call()
    world.after(WAIT_S, "wait")
  end
end

local function stopped()
  if world.position().moving then return end
  notice_being_moved()
  if not store.riding then return end
  store.riding, store.at = nil, world.position()
  local floor = store.calls[1].floor
  if math.abs(store.at.y - store.heights[floor]) < 0.01 then
    show(FLOORS[floor].label)
    finish_call()
  end
  world.after(WAIT_S, "wait")
end

-- Each floor is in the queue at most once.
local function call_to(floor)
  for _, call in ipairs(store.calls) do
    if call.floor == floor then return call end
  end
  table.insert(store.calls, { floor = floor, buttons = {} })
  return store.calls[#store.calls]
end

local function floor_nearest(y)
  local nearest = 1
  for floor, height in ipairs(store.heights) do
    if math.abs(height - y) < math.abs(store.heights[nearest] - y) then nearest = floor end
  end
  return nearest
end

events.on("use", function(who)
  local options = { table.unpack(FLOORS) }
  table.insert(options, { name = "cancel", label = "Cancel" })
  world.ask(who, "Which floor?", options)
end)

events.on("answer", function(_, option)
  notice_being_moved()
  for floor, each in ipairs(FLOORS) do
    if each.name == option then call_to(floor) end
  end
  set_off()
end)

events.on("message", function(button, message)
  if message ~= "call" then return end
  notice_being_moved()
  local buttons = call_to(floor_nearest(button.y)).buttons
  if #buttons < MOST_BUTTONS then table.insert(buttons, button.id) end
  set_off()
end)

events.on("arrived", stopped)

events.on("timer", function()
  notice_being_moved()
  set_off()
end)

if not store.calls then
  store.calls = {}
  count_floors_from_here()
end
-- It may have arrived while this script was not running.
stopped()
set_off()
