-- Carries out the layout's jobs: walk there, design it, build it. Each of those is a thought of its own.

local furniture = require("furniture")
local garden = require("garden")
local house = require("house")
local paving = require("paving")
local places = require("places")
local travel = require("travel")

local works = {}

-- Each kind is drawn by a function, or is one of the world's designs. Nothing else may be within its `room`.
local KINDS = {
  square = { draw = paving.square },
  street = { draw = paving.street },
  garden = { draw = garden.design },
  house = { draw = house.design, room = 5.7 },
  fountain = { draw = furniture.fountain, room = 3.8 },
  kitchen = { draw = furniture.kitchen },
  bed = { draw = furniture.bed },
  stall = { design = "Market Stall", room = 1.8 },
  lamp = { design = "Street Lamp", room = 0.6 },
}
local PATIENCE_S = 20

function works.design(town, job)
  local id, why = agent.create_blueprint(KINDS[job.kind].draw(job, town))
  job.design = id
  return id, why
end

function works.build(town, job)
  local thing, why = agent.build(job.design or KINDS[job.kind].design, job.x, job.z, job.yaw, job.y)
  if thing then
    town.built[job.kind] = (town.built[job.kind] or 0) + 1
    town.standing[job.name] = true
  end
  return thing, why
end

-- Anybody at all, the agent included, or anything that others have built since the plan was made.
local function in_the_way(job)
  local room, me = KINDS[job.kind].room, agent.info().owner
  for _, thing in ipairs(room and agent.look(job.x, job.z, room + 20) or {}) do
    local reach = thing.body and 0 or thing.reach
    if (thing.body or thing.owner ~= me) and places.distance(thing, job) < room + reach then return thing end
  end
end

local function skip(town, job, why)
  town.skipped = (town.skipped or 0) + 1
  local words = ("Skipped %s: %s"):format(job.name, why:match("[^\n]*"))
  agent.reason(words)
  agent.remember("skipped", ("%s (%d skipped in all)"):format(words, town.skipped))
  return true
end

-- Takes the job's next step. Returns true once it is done or given up.
function works.advance(town, job)
  if job.needs and not town.standing[job.needs] then return true end
  if job.stand and not job.has_arrived then
    job.has_arrived = travel.toward(job.stand)
    if not job.has_arrived then agent.reason("Walking to the site of " .. job.name .. ".") end
    return false
  end

  local obstacle = in_the_way(job)
  if obstacle then
    job.waiting_since = job.waiting_since or world.time()
    if not obstacle.body or world.time() > job.waiting_since + PATIENCE_S then
      return skip(town, job, obstacle.name .. " is in the way")
    end
    agent.reason(("Waiting for %s to leave the site of %s."):format(obstacle.name, job.name))
    return false
  end

  if KINDS[job.kind].draw and not job.design then
    local id, why = works.design(town, job)
    if not id then return skip(town, job, why) end
    agent.reason("Designed " .. job.name .. ".")
    if job.stand then return false end
    town[job.kind] = id -- It has no place of its own: the houses include it.
    return true
  end

  local thing, why = works.build(town, job)
  if not thing then return skip(town, job, why) end
  agent.reason("Built " .. job.name .. ".")
  return true
end

return works
