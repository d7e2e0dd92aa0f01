-- A lantern shows the catch of a trunk, whose key opens the study. Both are only lent, so that the next
-- visitor finds the house as the last one did. Every timer is set by a visitor, and runs once.

local KEY, LANTERN = "brass key", "lantern"
local LOAN_S, DOORSTEP_S = 300, 15
local MOST_SIGNATURES = 5

store.signatures = store.signatures or {}
-- The bodies that have left a room with something of the house's, and have not entered another.
store.leaving = store.leaving or {}

local function bring_home(item)
  world.cancel(item)
  world.recall(item)
  if item == KEY then world.setFeature("trunk", { reset = true, inUse = false }) end
end

local function open_trunk(who)
  if world.feature("trunk").inUse then
    for _, stack in ipairs(world.lying()) do
      if stack.name == KEY and stack.placement == "trunk" then return world.ask(who, "It is open already.") end
    end
    return world.ask(who, "The key has been taken. It will be back within five minutes.")
  end
  if not world.holds(who, LANTERN) then
    return world.ask(who, "It is too dark under the eaves to find the catch. You need a light.")
  end
  world.setFeature("trunk", { inUse = true, description = "It stands open, and smells of camphor." })
  world.placeItem(KEY, "loft", "trunk")
  world.after(LOAN_S, KEY)
  world.ask(who, "By the lantern's light you find the catch. Inside the trunk lies a brass key.")
end

local function try_door(who)
  local is_open = world.feature("study_door").inUse
  local place = world.describePlace(who)
  if is_open or world.holds(who, KEY) or (place and place.room == "study") then
    world.setFeature("study_door", { inUse = not is_open })
  else
    world.ask(who, "The study door is locked.")
  end
end

local function sign(who)
  local names = { who.name }
  for _, name in ipairs(store.signatures) do
    if name ~= who.name and #names < MOST_SIGNATURES then names[#names + 1] = name end
  end
  store.signatures = names
  world.setFeature("book", { description = "The latest to sign: " .. table.concat(names, ", ") .. "." })
  world.ask(who, "You sign the visitors' book. You have solved the manor.")
end

local USES = { trunk = open_trunk, study_door = try_door, book = sign }

events.on("use", function(who, feature)
  if USES[feature] then USES[feature](who) end
end)

events.on("taken", function(_, stack)
  if stack.name == KEY or stack.name == LANTERN then world.after(LOAN_S, stack.name) end
end)

-- Nobody could fetch either from behind the lock.
events.on("dropped", function(_, stack)
  if stack.room == "study" and (stack.name == KEY or stack.name == LANTERN) then bring_home(stack.name) end
end)

events.on("left", function(thing)
  if world.holds(thing, KEY) or world.holds(thing, LANTERN) then
    store.leaving[thing.id] = true
    world.after(DOORSTEP_S, "doorstep")
  end
end)

events.on("entered", function(thing) store.leaving[thing.id] = nil end)

events.on("timer", function(name)
  if name ~= "doorstep" then return bring_home(name) end
  for body in pairs(store.leaving) do
    for _, item in ipairs({ KEY, LANTERN }) do
      if world.holds(body, item) then bring_home(item) end
    end
  end
  store.leaving = {}
end)
