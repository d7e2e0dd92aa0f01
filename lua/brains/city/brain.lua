-- Builds a town: finds a site, draws up a list of jobs, and works through it.
--
-- Each thought takes one small step and notes it in `store`. The step and the note are saved together or not at
-- all, so after a restart it carries on where it was, and builds nothing twice.

local layout = require("layout")
local site = require("site")
local travel = require("travel")
local works = require("works")

local FEWEST_HOUSES = 8
local PAUSE_S = 0.2

local function progress()
  if store.outcome then return store.outcome end
  local town = store.town
  if not town then return ("I am looking for a site, and have tried %d."):format(store.sites_tried or 0) end
  return ("I am building %s at (%.0f, %.0f), and %d of its %d houses are up."):format(
    town.name, town.x, town.z, town.built.house or 0, town.plots)
end

local function conclude(outcome)
  store.outcome, store.town = outcome, nil
  agent.reason(outcome)
  agent.remember("outcome", outcome)
  agent.finish()
end

-- Each stage returns the name of the next, or nothing to stay as it is.
local stages = {}

function stages.search()
  store.sites_tried = (store.sites_tried or 0) + 1
  local centre, out_m = site.candidate(store.sites_tried)
  if not centre then
    return conclude(("I found no dry, gentle, free ground within %d m, and built nothing."):format(site.FARTHEST_M))
  end
  agent.reason(("Looking for dry, gentle, free ground, %.0f m out."):format(out_m))
  if site.is_gentle(centre) and site.is_free(centre) then
    store.centre = centre
    return "plan"
  end
end

function stages.plan()
  store.town = layout.plan(store.centre)
  if not store.town then return "search" end
  agent.reason(("Going to (%.0f, %.0f), where there is room for a town."):format(store.town.x, store.town.z))
  return "approach"
end

function stages.approach()
  if travel.toward(store.town.square.stand) then return "design" end
end

function stages.design()
  local ok, why = works.design(store.town, store.town.square)
  if not ok then return conclude("I could not design a square, and built nothing: " .. why) end
  agent.reason("Designed a square.")
  return "found"
end

-- Other builders keep away from a square. Looking again and paving it are one thought, so two cannot take one site.
function stages.found()
  local town = store.town
  if not site.is_free(town) then
    store.town = nil
    agent.reason("Somebody got there first.")
    return "search"
  end
  local ok, why = works.build(town, town.square)
  if not ok then return conclude("I could not pave a square, and built nothing: " .. why) end
  agent.remember("town", ("%s, at (%.0f, %.0f)"):format(town.name, town.x, town.z))
  return "claim"
end

function stages.claim()
  agent.remember("land", site.claim(store.town))
  return "build"
end

function stages.build()
  local town = store.town
  if not town.jobs[1] then return "review" end
  if works.advance(town, town.jobs[1]) then table.remove(town.jobs, 1) end
end

function stages.review()
  local town = store.town
  local houses, lamps, stalls = town.built.house or 0, town.built.lamp or 0, town.built.stall or 0
  local tally = ("houses: %d, lamps: %d, stalls: %d"):format(houses, lamps, stalls)
  if houses < FEWEST_HOUSES or lamps == 0 or stalls == 0 then
    return conclude(("I could not finish %s (%s). %s"):format(town.name, tally, agent.recall("skipped") or ""))
  end
  for number in ipairs(agent.goals()) do agent.complete(number) end
  conclude(("%s is finished, at (%.0f, %.0f) (%s)."):format(town.name, town.x, town.z, tally))
end

events.on("think", function()
  if store.outcome then return agent.finish() end
  if travel.is_moving() then return travel.wait() end
  agent.next(PAUSE_S) -- A stage that sets the body off asks for longer.
  local stage = store.stage or "search"
  store.stage = stages[stage]() or stage
end)

events.on("chat", function(who, _, is_direct)
  -- Two agents that answered each other would never stop.
  if is_direct and not who.agent then world.say(progress(), who) end
end)
