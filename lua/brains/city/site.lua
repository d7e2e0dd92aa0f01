-- Choosing ground for a town, and claiming it.

local places = require("places")

local site = { FARTHEST_M = 1000, SQUARE_RADIUS_M = 10, DRY_M = 1 }

local TOWN_RADIUS_M = 52
local STEEPEST_SQUARE = 0.08
local HOME_ON_SQUARE_M = 7
local GOLDEN_ANGLE = 137.508
local CHUNK_M = 128
local SIGHT_M = 128

local function home()
  return world.position(agent.info().home)
end

-- The place to try at each attempt, and how far out it is: a spiral, which opens as it goes.
-- The first would have the agent's home on its square. The rest are clear of it.
function site.candidate(attempt)
  store.first_bearing = store.first_bearing or math.random(360)
  local out_m = attempt == 1 and HOME_ON_SQUARE_M or TOWN_RADIUS_M + 6 * attempt ^ 0.8
  if out_m > site.FARTHEST_M then return nil end
  return places.on_bearing(home(), store.first_bearing + attempt * GOLDEN_ANGLE, out_m), out_m
end

-- Only the square is sampled here. The layout fits its streets to what lies round it.
function site.is_gentle(centre)
  local level = world.ground(centre.x, centre.z)
  if not level or level < site.DRY_M then return false end
  for bearing = 0, 300, 60 do
    local edge = places.on_bearing(centre, bearing, site.SQUARE_RADIUS_M)
    local y = world.ground(edge.x, edge.z)
    if not y or y < site.DRY_M or math.abs(y - level) > STEEPEST_SQUARE * site.SQUARE_RADIUS_M then return false end
  end
  return true
end

-- What others have built near a place, each with the `reach` to keep out of.
local function neighbours(place)
  local found, me = {}, agent.info().owner
  for _, thing in ipairs(agent.look(place.x, place.z, SIGHT_M) or {}) do
    if thing.owner ~= me and not thing.body then
      -- An agent's road may be the start of a town.
      if thing.type == "road" and thing.owner:find("^agent:") then
        thing.reach = math.max(thing.reach, TOWN_RADIUS_M)
      end
      found[#found + 1] = thing
    end
  end
  return found
end

-- The land under a town, as `agent.land` gives it. A town is narrower than a chunk, so its corners find them all.
local function lands_under(centre)
  local lands, seen = {}, {}
  for corner = 45, 315, 90 do
    local place = places.on_bearing(centre, corner, TOWN_RADIUS_M * math.sqrt(2))
    local land = agent.land(place.x, place.z)
    if not land then return nil end -- It is over the edge of the world.
    local key = land.chunk.x .. " " .. land.chunk.z
    if not seen[key] then lands[#lands + 1], seen[key] = land, true end
  end
  return lands
end

function site.is_free(centre)
  local lands = lands_under(centre)
  if not lands then return false end
  for _, land in ipairs(lands) do
    if not land.mayBuild or (land.holder and land.holder ~= agent.info().employer) then return false end
  end
  for _, thing in ipairs(neighbours(centre)) do
    if places.distance(thing, centre) < TOWN_RADIUS_M + thing.reach then return false end
  end
  return true
end

local function is_shared(chunk)
  local middle = { x = (chunk.x + 0.5) * CHUNK_M, z = (chunk.z + 0.5) * CHUNK_M }
  for _, thing in ipairs(neighbours(middle)) do
    local off_m = math.max(math.abs(thing.x - middle.x), math.abs(thing.z - middle.z))
    if off_m < CHUNK_M / 2 + thing.reach then return true end
  end
  return false
end

-- Leaves alone any chunk in which others have built, since a claim would shut them out. Says how it went.
function site.claim(centre)
  local chunks = {}
  for _, land in ipairs(lands_under(centre)) do
    if not land.holder and not is_shared(land.chunk) then
      chunks[#chunks + 1] = { X = land.chunk.x, Z = land.chunk.z }
    end
  end
  if #chunks == 0 then return "Not claimed: others hold it, or have built on it." end
  local ok, why = agent.act("claim_land", { Chunks = chunks })
  return ok and ("Chunks claimed: %d."):format(#chunks) or "Not claimed: " .. why
end

return site
