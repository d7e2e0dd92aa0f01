-- A townsperson. Its beat is a route, which costs nothing. Meeting somebody wakes it: it greets them, buys a meal
-- if it is hungry, sits a while if it is tired, and goes back to its beat with no timer left running.

local GREETINGS = {
  Baker = { "Good day, %s! Mind the flour.", "Hello, %s. The ovens can spare me for a minute." },
  Gardener = { "Hello, %s! Fine growing weather.", "Good day, %s. Have you seen the deer? Walk softly." },
  Warden = { "Good day, %s. All is quiet.", "Welcome, %s. The rides on the green are for anybody." },
}
local PLAIN_GREETINGS = { "Good day, %s." }
local MEAL, MONEY, ISSUER, PRICE = "apple", "coin", "world", 1
local NEAR_M = 8
local GREET_EVERY_S, HUNGRY_AFTER_S, TIRED_AFTER_S = 300, 300, 120
local REST_S, LONGEST_WALK_S, BITES = 12, 90, 3
local MOST_REMEMBERED, MOST_TRIES = 16, 4

-- What it does when the timer, or its walk, ends. All that it knows is in `store`, so a restart loses nothing.
local after = {}

local function start(doing, words, seconds)
  store.doing = doing
  world.cancel("walk_on")
  world.setReadout("doing", { label = "Now", text = words })
  if seconds then world.after(seconds, "next") else world.cancel("next") end
end

local function hold_arm(shoulder, elbow)
  world.setPart("arm_hinge", { axis = "x", turnTo = -shoulder, turnRate = 200 })
  world.setPart("forearm_hinge", { axis = "x", turnTo = -elbow, turnRate = 200 })
end

local function holds(name)
  for _, stack in ipairs(world.inventory()) do
    if stack.name == name then return true end
  end
  return false
end

-- Only its owner's, or anybody could lure it off with a bench, or sell it anything called an apple.
local function nearest(type)
  local owner = world.self().owner
  for _, thing in ipairs(world.scan(type)) do
    if thing.owner == owner then return thing end
  end
end

local function walk_up_to(thing, gap, doing, words)
  local at = thing and world.position(thing)
  if not at then return false end
  local east, north, aside = math.sin(math.rad(at.yaw)), math.cos(math.rad(at.yaw)), math.random() * 1.4 - 0.7
  local to = { x = at.x + east * gap + north * aside, y = at.y, z = at.z + north * gap - east * aside }
  if not world.navigate(to.x, to.y, to.z) then return false end
  store.target, store.to, store.tries = thing.id, to, 0
  start(doing, words, LONGEST_WALK_S)
  return true
end

local function patrol()
  if world.position().aboard then world.leave() end
  world.resume()
  store.tries = 0
  start("patrolling", "On the rounds")
end

local function settle()
  store.bites = 0
  if holds(MEAL) then return start("eating", "Eating an " .. MEAL, 1) end
  if world.position().aboard then return start("resting", "Resting", REST_S) end
  patrol()
end

local function find_a_seat()
  if not holds(MEAL) and world.time() < (store.tired_at or 0) then return patrol() end
  store.tired_at = world.time() + TIRED_AFTER_S
  if not walk_up_to(nearest("bench"), 0.9, "to_bench", "Looking for a seat") then settle() end
end

function after.greeting()
  hold_arm(0, 0)
  local is_hungry = world.time() >= (store.hungry_at or 0) and not holds(MEAL)
  if is_hungry then store.hungry_at = world.time() + HUNGRY_AFTER_S end
  if not (is_hungry and walk_up_to(nearest("stall"), 1.4, "to_stall", "Off to the stall")) then find_a_seat() end
end

function after.to_stall()
  -- Its wages. Those of the world's townsfolk are real coins, which only ever go into the world's own till.
  if not holds(MONEY) then world.restock(MONEY) end
  local stall = { id = store.target, owner = world.self().owner }
  world.offer(stall, { give = MONEY, giveQuantity = PRICE, giveIssuer = ISSUER, take = MEAL })
  start("buying", "Buying an " .. MEAL, 3)
end

after.buying = find_a_seat

function after.to_bench()
  world.board(store.target)
  settle()
end

function after.eating()
  store.bites = store.bites + 1
  -- A sitter's arm is already bent.
  if world.position().aboard then hold_arm(30, 50) else hold_arm(35, 95) end
  start("biting", "Eating an " .. MEAL, 1.5)
end

function after.biting()
  hold_arm(0, 0)
  if store.bites < BITES then return start("eating", "Eating an " .. MEAL, 2) end
  world.consume(MEAL)
  store.meals = (store.meals or 0) + 1
  settle()
end

after.resting = patrol

-- Somebody is greeted again only after a while, and only if they have moved.
local function is_news(who)
  for index, met in ipairs(store.met) do
    if met.body == who.body then
      local has_moved = math.abs(who.x - met.x) + math.abs(who.z - met.z) > 0.5
      if not has_moved or world.time() < met.time + GREET_EVERY_S then return false end
      table.remove(store.met, index)
      break
    end
  end
  table.insert(store.met, { body = who.body, x = who.x, z = who.z, time = world.time() })
  if #store.met > MOST_REMEMBERED then table.remove(store.met, 1) end
  return true
end

local function greet(who)
  local lines = GREETINGS[world.self().name] or PLAIN_GREETINGS
  world.say(lines[math.random(#lines)]:format(who.name))
  if store.doing ~= "patrolling" then return end
  -- A thing faces the way that it last went, so one short step turns it to them.
  local at = world.position()
  local them = who.body and world.position(who) or at
  local share = 0.2 / math.max(math.sqrt((them.x - at.x) ^ 2 + (them.z - at.z) ^ 2), 0.2)
  world.move(at.x + (them.x - at.x) * share, at.y, at.z + (them.z - at.z) * share)
  hold_arm(110, 55)
  start("greeting", "Saying hello", 2.5)
end

events.on("enter", function(thing)
  if thing.body and is_news(thing) then greet(thing) end
end)
events.on("use", greet)

local function is_on_an_errand() return store.doing == "to_stall" or store.doing == "to_bench" end

local function walk_on()
  if store.doing == "patrolling" then
    world.resume()
  elseif is_on_an_errand() and not world.navigate(store.to.x, store.to.y, store.to.z) then
    after[store.doing]()
  end
end

events.on("timer", function(name)
  if name == "walk_on" then walk_on() else after[store.doing]() end
end)

events.on("arrived", function(_, reached)
  -- Bumping into somebody ends a walk. It tries again only so often, or a wall would keep it awake for ever.
  if not reached and store.tries < MOST_TRIES then
    store.tries = store.tries + 1
    world.after(1, "walk_on")
  elseif is_on_an_errand() then
    after[store.doing]()
  end
end)

local function show_meal() world.setPart("meal", { visible = holds(MEAL) }) end
events.on("items", show_meal)

if not store.doing then
  store.met, store.tries = {}, 0
  world.senseWithin(NEAR_M)
  show_meal()
  start("patrolling", "On the rounds")
end
