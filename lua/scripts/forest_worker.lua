-- Fells the trees round its home. Between jobs it waits on an event or a timer, and so costs nothing.

local RANGE_M = 24
local REACH_M = 1.5
local CHOP_S, REST_S, SKIP_S = 2, 600, 3600
local LOW_BATTERY = 0.25

-- When each tree that it could not fell is worth another try. A restart may as well forget these.
local skipped = {}

local function apart(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2)
end

local function show(status)
  world.setReadout("status", status)
end

local function next_tree()
  for id, ends in pairs(skipped) do
    if ends <= world.time() then skipped[id] = nil end
  end
  for _, tree in ipairs(world.scan("tree")) do
    if not (tree.growing or skipped[tree.id]) and apart(tree, store.home) <= RANGE_M then return tree end
  end
end

-- Sets off for a point `short_m` before the goal. Returns whether it is on its way.
local function walk_to(goal, short_m)
  local here = world.position()
  local distance = apart(here, goal)
  if distance < short_m + 0.1 then return false end
  local share = 1 - short_m / distance
  return world.move(here.x + (goal.x - here.x) * share, goal.y, here.z + (goal.z - here.z) * share)
end

local function work()
  store.tree = nil
  world.stop()
  world.cancel("chop")
  world.cancel("rest")
  if store.paused then return show("Paused") end
  -- It never strays this far by itself, so it has been given a new home.
  if not store.home or apart(world.position(), store.home) > 2 * RANGE_M then store.home = world.position() end

  if world.battery() <= LOW_BATTERY then
    show("Battery low")
    return walk_to(store.home, 0)
  end
  store.tree = next_tree()
  if store.tree then
    show("Felling")
    if not walk_to(store.tree, 1) then world.after(CHOP_S, "chop") end
  else
    show("Resting")
    walk_to(store.home, 0)
    world.after(REST_S, "rest")
  end
end

local function chop(tree)
  local here = world.position()
  if apart(here, tree) <= REACH_M and math.abs(here.y - tree.y) <= REACH_M and world.fell(tree) then
    store.felled = store.felled + 1
    world.setReadout("felled", { value = store.felled })
  else
    skipped[tree.id] = world.time() + SKIP_S
  end
end

events.on("arrived", function()
  if world.position().moving then return end
  if store.tree then
    world.after(CHOP_S, "chop")
  elseif world.timer("rest") and next_tree() then
    -- From home it can see trees that were out of sight from the last stump.
    work()
  end
end)

events.on("timer", function(name)
  if name == "chop" then chop(store.tree) end
  work()
end)

events.on("battery", work)

events.on("use", function(who)
  if not world.may(who, "Control") then return world.say("Trees felled so far: " .. store.felled .. ".") end
  store.paused = not store.paused
  work()
end)

store.felled = store.felled or 0
work()
