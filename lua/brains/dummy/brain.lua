-- Wanders about near its home, for ever.

local RANGE_M = 25

events.on("think", function()
  local here, home = world.position(), world.position(agent.info().home)
  if not here then
    agent.reason("Looking for a body.")
    return agent.next(agent.act("take_body", { at = { x = home.x, y = home.y, z = home.z } }) and 1 or 60)
  end
  if here.moving then return end
  if store.is_walking then
    store.is_walking = false
    agent.reason("Having a look round.")
    return agent.next(math.random(3, 12))
  end
  local bearing, distance = math.random() * 2 * math.pi, math.random() * RANGE_M
  local x, z = home.x + distance * math.sin(bearing), home.z + distance * math.cos(bearing)
  local ok, why = world.move(x, 0, z)
  store.is_walking = ok or false
  agent.reason(ok and "Wandering." or "That way is no good: " .. why)
  if not ok then agent.next(2) end
end)

events.on("chat", function(who, _, is_direct)
  if is_direct and not who.agent then world.say("I am only out for a walk.", who) end
end)
