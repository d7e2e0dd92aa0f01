-- A door with a code. Anybody can read a design, so the code is set after building and kept in `store`.

local OPEN_S = 10
local TRIES, LOCKOUT_S = 3, 300
local MOST_REMEMBERED = 64
local CODE_FIELD = { { name = "code", label = "Code" } }
local CANCEL = { name = "cancel", label = "Cancel" }

-- Those who have lately been wrong, oldest first: { owner, count, ends }.
store.misses = store.misses or {}

local function misses_of(who)
  for index, miss in ipairs(store.misses) do
    if miss.owner == who.owner then return miss.ends > world.time() and miss.count or 0, index end
  end
  return 0
end

local function set_misses(who, count)
  local _, index = misses_of(who)
  if index then table.remove(store.misses, index) end
  if count == 0 then return end
  table.insert(store.misses, { owner = who.owner, count = count, ends = world.time() + LOCKOUT_S })
  if #store.misses > MOST_REMEMBERED then table.remove(store.misses, 1) end
end

local function open(who)
  local ok, reason = world.setPart("leaf", { turnTo = 85, turnRate = 140 })
  if not ok then return world.ask(who, "The door is stuck: " .. reason) end
  world.setPart("lamp", { colour = "#58d26b" })
  world.after(OPEN_S, "shut")
end

local function ask_for_code(who, question)
  if not store.code then
    world.ask(who, "This door has no code yet, so only its keeper can open it.")
  elseif misses_of(who) >= TRIES then
    world.ask(who, "Too many wrong codes. Try again in a few minutes.")
  else
    world.ask(who, question, { { name = "enter", label = "Enter" }, CANCEL }, CODE_FIELD)
  end
end

local function ask_for_new_code(who, question)
  world.ask(who, question, { { name = "save", label = "Save" }, CANCEL }, CODE_FIELD)
end

local function try(who, code)
  local count = misses_of(who)
  if code == store.code and count < TRIES then
    set_misses(who, 0)
    return open(who)
  end
  set_misses(who, count + 1)
  ask_for_code(who, "That is not the code. Try again.")
end

events.on("use", function(who)
  if not world.may(who, "Program") then return ask_for_code(who, "What is the code?") end
  world.ask(who, store.code and "The door has a code." or "The door has no code yet.", {
    { name = "open", label = "Open" },
    { name = "set", label = "Set the code" },
    CANCEL,
  })
end)

events.on("answer", function(who, option, values)
  local code = (values.code or ""):gsub("%s", "")
  if option == "enter" then return try(who, code) end
  -- Checked again, since the permission may have been taken away while the question waited.
  if not world.may(who, "Program") then return end
  if option == "open" then
    open(who)
  elseif option == "set" then
    ask_for_new_code(who, "What is the new code?")
  elseif option == "save" and code == "" then
    ask_for_new_code(who, "A code cannot be blank. What is the new code?")
  elseif option == "save" then
    store.code, store.misses = code, {}
  end
end)

events.on("timer", function()
  world.setPart("leaf", { turnTo = 0, turnRate = 140 })
  world.setPart("lamp", { colour = "#d8452f" })
end)
