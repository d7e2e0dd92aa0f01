-- Getting the body to a place, one attempt a thought.

local places = require("places")

local travel = {}

local NEAR_ENOUGH_M = 1
local LEG_M = 80 -- The search for a way is bounded, so a long walk is taken in legs.
local LONGEST_WALK_M = 300

-- Tried in turn: find a way round things, walk straight and slide along them, and last of all jump.
local WAYS = { "navigate", "move", "teleport" }

function travel.is_moving()
  local here = world.position()
  return here and here.moving
end

-- A body that stops brings a thought at once. This one is in case the body is lost on the way.
function travel.wait()
  agent.next(60)
end

local function set_off(way, here, goal)
  local distance = places.distance(here, goal)
  if distance > LONGEST_WALK_M then way = "teleport" end
  if way ~= "teleport" and distance > LEG_M then goal = places.on_bearing(here, places.bearing(here, goal), LEG_M) end
  travel.wait()
  local ok = world[way](goal.x, world.ground(goal.x, goal.z), goal.z)
  if not ok or way == "teleport" then agent.next() end
end

-- Call it at each thought until it returns true: the body is then there, or as near as it can get.
function travel.toward(goal)
  local here = world.position()
  if not here then return true end -- Its body has been demolished.
  local distance, trip = places.distance(here, goal), store.trip
  if not trip or distance < trip.distance - LEG_M / 2 then trip = { distance = distance, attempts = 0 } end
  trip.attempts = trip.attempts + 1
  if distance <= NEAR_ENOUGH_M or not WAYS[trip.attempts] then
    store.trip = nil
    return true
  end
  store.trip = trip
  set_off(WAYS[trip.attempts], here, goal)
  return false
end

return travel
