-- Designs a post, finds a piece of open ground near its home, and walks the bounds, putting posts up.
--
-- Each thought takes one step and notes it in `store`. They are saved together, so a restart repeats nothing.

local POST = {
  name = "SurveyPost",
  type = "building",
  parts = {
    { id = "base", shape = "cylinder", y = 0.12, width = 0.55, height = 0.24, depth = 0.55,
      material = "stone", solid = true },
    { id = "mast", shape = "cylinder", y = 1.14, width = 0.1, height = 1.8, depth = 0.1,
      surface = "bands", solid = true },
    { id = "lamp", shape = "sphere", y = 2.14, width = 0.3, height = 0.3, depth = 0.3,
      colour = "#ffc94a", tag = "lamp" },
  },
  materials = {
    { name = "bands", svg = [[<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">
      <rect width="2" height="2" fill="#fff"/><rect width="2" height="1" fill="#d23c2f"/></svg>]] },
  },
}

-- The corners of a square and the middles of its sides, in walking order.
local BOUNDS = { { -1, -1 }, { -1, 0 }, { -1, 1 }, { 0, 1 }, { 1, 1 }, { 1, 0 }, { 1, -1 }, { 0, -1 } }
local HALF_SIDE_M = 12
local ARMS_LENGTH_M = 1.5
local DRY_M = 0.5
local FARTHEST_M = 200
local FEWEST_POSTS = 3 -- Fewer enclose nothing.
local PAUSE_S = 0.5
local WALK_S = 60 -- A body that stops brings a thought sooner.

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2)
end

local function conclude(outcome)
  store.outcome = outcome
  agent.reason(outcome)
  agent.remember("outcome", outcome)
  agent.finish()
end

local function is_open(spot)
  local land = agent.land(spot.x, spot.z)
  if not (land and land.mayBuild and world.ground(spot.x, spot.z) >= DRY_M) then return false end
  for _, thing in ipairs(agent.look(spot.x, spot.z, 32)) do
    if not thing.body and distance(thing, spot) < thing.reach + 1 then return false end
  end
  return true
end

-- Where each post would go, with somewhere just inside the bounds to stand. Nil unless every spot is open.
local function marks_round(x, z)
  local marks, inside_m = {}, HALF_SIDE_M - ARMS_LENGTH_M
  for number, side in ipairs(BOUNDS) do
    local mark = { x = x + side[1] * HALF_SIDE_M, z = z + side[2] * HALF_SIDE_M }
    if not is_open(mark) then return nil end
    mark.stand = { x = x + side[1] * inside_m, z = z + side[2] * inside_m }
    marks[number] = mark
  end
  return marks
end

local function design()
  local id, why = agent.create_blueprint(POST)
  if not id then return conclude("I could not design a post: " .. why) end
  store.design = id
  agent.reason("Designed a post.")
end

-- Tries one place a thought, on a spiral out from home.
local function search()
  local attempt, home = store.attempts or 0, world.position(agent.info().home)
  local out_m, bearing = HALF_SIDE_M * math.sqrt(attempt), attempt * 2.4
  if out_m > FARTHEST_M then return conclude(("I found no dry, open ground within %d m."):format(FARTHEST_M)) end
  local x, z = home.x + out_m * math.sin(bearing), home.z + out_m * math.cos(bearing)
  store.attempts, store.marks, store.posts = attempt + 1, marks_round(x, z), 0
  agent.reason(("Looking for dry, open ground, %.0f m out."):format(out_m))
  if store.marks then agent.remember("land", ("%d m square, round (%.0f, %.0f)"):format(2 * HALF_SIDE_M, x, z)) end
end

local function put_up_post(mark)
  local here = world.position()
  if not here or distance(here, mark.stand) > 1 then return nil, "I could not get there" end
  if not is_open(mark) then return nil, "the spot has been taken" end
  return agent.build(store.design, mark.x, mark.z)
end

local function visit(mark)
  if not mark.has_set_off then
    mark.has_set_off = true
    agent.reason(("Walking to (%.0f, %.0f)."):format(mark.x, mark.z))
    local x, z = mark.stand.x, mark.stand.z
    agent.next(WALK_S)
    if not world.navigate(x, world.ground(x, z), z) then agent.next(PAUSE_S) end
    return
  end
  table.remove(store.marks, 1)
  local post, why = put_up_post(mark)
  if post then
    store.posts = store.posts + 1
    return agent.reason(("Put up post %d."):format(store.posts))
  end
  local words = ("Skipped (%.0f, %.0f): %s"):format(mark.x, mark.z, why)
  agent.reason(words)
  agent.remember("skipped", words)
end

local function report()
  local tally = ("%d of %d posts are up."):format(store.posts, #BOUNDS)
  if store.posts < FEWEST_POSTS then return conclude("I could not mark out the land: " .. tally) end
  for number in ipairs(agent.goals()) do agent.complete(number) end
  conclude("The land is marked out: " .. tally)
end

events.on("think", function()
  if store.outcome then return agent.finish() end
  local here = world.position()
  if here and here.moving then return agent.next(WALK_S) end
  agent.next(PAUSE_S)
  if not store.design then
    design()
  elseif not store.marks then
    search()
  elseif store.marks[1] then
    visit(store.marks[1])
  else
    report()
  end
end)

events.on("chat", function(who, _, is_direct)
  if not is_direct or who.agent then return end
  world.say(store.outcome or ("I am marking out the land, and %d posts are up."):format(store.posts or 0), who)
end)
