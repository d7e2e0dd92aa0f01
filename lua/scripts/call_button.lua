-- A button for a landing. It sends "call" to the nearest lift, and stays lit until that answers "done".

local LIT, DARK = "#ffc247", "#6b5a3a"
local GIVE_UP_S = 60

-- Nearest on the map: its own lift may be two floors away, and a neighbour's level with it.
local function nearest_lift()
  local here, nearest, least = world.position(), nil, math.huge
  for _, lift in ipairs(world.scan("lift")) do
    local apart = (lift.x - here.x) ^ 2 + (lift.z - here.z) ^ 2
    if apart < least then nearest, least = lift, apart end
  end
  return nearest
end

local function go_dark()
  store.lift = nil
  world.cancel("give up")
  world.setPart("lamp", { colour = DARK })
end

events.on("use", function()
  local lift = nearest_lift()
  if not lift then return world.say("There is no lift near enough to call.") end
  local ok, reason = world.send(lift, "call")
  if not ok then return world.say("The lift does not answer: " .. reason) end
  store.lift = lift.id
  world.setPart("lamp", { colour = LIT })
  world.after(GIVE_UP_S, "give up")
end)

events.on("message", function(sender, message)
  if sender.id == store.lift and message == "done" then go_dark() end
end)

events.on("timer", go_dark)
