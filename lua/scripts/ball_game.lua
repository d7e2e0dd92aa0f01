-- What ball games share: finding the ball, dribbling, and bringing it back. It looks only while something moves.
-- A game sees every place in the frame of its own design, wherever that is built and however it is turned.

local LOOK_S = 0.1
local BACK_AFTER_S = 2.5
local TOUCH_M, TRAP_M, REACH_M = 0.85, 1.6, 2
local TOUCH_EVERY_S = 0.3
local MOST_PLAYERS = 16

local game = {}
local runners = {} -- by body: where it was at the last look
local dribbler, free_at = nil, 0

local function turned(x, z, degrees)
  local sine, cosine = math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
  return x * cosine + z * sine, z * cosine - x * sine
end

local function locate(entity)
  local home, at = world.position(), entity and world.position(entity)
  if not at then return nil end
  at.x, at.z = turned(at.x - home.x, at.z - home.z, -home.yaw)
  at.y, at.yaw = at.y - home.y, at.yaw - home.yaw
  return at
end

local function ball_id()
  if not store.ball then
    for _, piece in ipairs(world.pieces()) do
      if piece.tag == "ball" and piece.included then store.ball = store.ball or piece.id end
    end
  end
  return store.ball
end

function game.apart(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2) end

function game.place(x, y, z)
  local home = world.position()
  local east, north = turned(x, z, home.yaw)
  store.last = nil
  return world.place(home.x + east, home.y + y, home.z + north, ball_id())
end

function game.throw(bearing, speed, up)
  local east, north = turned(0, speed, bearing + world.position().yaw)
  return world.throw(east, up, north, ball_id())
end

-- Nothing counts, and nobody can play the ball, until it is back on its spot.
function game.whistle()
  store.dead, dribbler = true, nil
  world.after(BACK_AFTER_S, "back")
end

local function is_within(player, ball, metres)
  return not player.aboard and game.apart(player, ball) <= metres and math.abs(ball.y - player.y) <= 1.5
end

local function dribble(rules, id, player, speed, ball)
  local ahead_x, ahead_z = turned(0, 1, player.yaw)
  local is_behind = (ball.x - player.x) * ahead_x + (ball.z - player.z) * ahead_z < -0.2
  if is_behind or world.time() < free_at or not is_within(player, ball, TOUCH_M) then return end
  dribbler, free_at = id, world.time() + TOUCH_EVERY_S
  game.throw(player.yaw, speed * 1.15 + 0.3, ball.y - player.y < 0.3 and rules.bounce or 0)
end

-- Returns whether any player is still on the move.
local function follow_players(rules, ball)
  local ids, now = {}, world.time()
  for id in pairs(runners) do ids[#ids + 1] = id end
  table.sort(ids, function(a, b) return a < b end)
  for _, id in ipairs(ids) do
    local player, was = locate(id), runners[id]
    if not (player and player.moving) or player.aboard then
      runners[id] = nil
      if id == dribbler then
        dribbler = nil
        if player and is_within(player, ball, TRAP_M) then game.throw(0, 0, 0) end
      end
    elseif not was.time or now - was.time >= LOOK_S / 2 then
      runners[id] = { x = player.x, z = player.z, time = now }
      if was.time and not store.dead then
        dribble(rules, id, player, math.min(game.apart(player, was) / (now - was.time), 10), ball)
      end
    end
  end
  return next(runners) ~= nil
end

local function look(rules)
  local ball = locate(ball_id())
  if not ball then return end
  if not store.dead then
    -- Every bounce causes a look, so the ball has come straight from where it was last seen.
    rules.judge(ball, store.last or ball)
    store.last = { x = ball.x, y = ball.y, z = ball.z }
  end
  local is_lively = follow_players(rules, ball) or (ball.moving and not store.dead)
  if is_lively and not world.timer("look") then world.after(LOOK_S, "look") end
end

local function count(set)
  local found = 0
  for _ in pairs(set) do found = found + 1 end
  return found
end

-- `rules` has the ball's `spot`, the upward speed of a dribble as `bounce`, and three functions:
-- judge(ball, last), strike(player, ball, who) and restart().
function game.play(rules)
  local function stirred(thing)
    if thing.body and not runners[thing.id] and count(runners) < MOST_PLAYERS then
      runners[thing.id] = {}
      if not world.timer("look") then world.after(0, "look") end
    elseif thing.id == ball_id() then
      look(rules)
    end
  end
  events.on("enter", stirred)
  events.on("moved", stirred)

  events.on("leave", function(thing)
    runners[thing.id] = nil
    if thing.id == ball_id() and not store.dead then game.whistle() end
  end)

  events.on("timer", function(name)
    if name == "look" then return look(rules) end
    store.dead = nil
    rules.restart()
    game.place(rules.spot.x, rules.spot.y, rules.spot.z)
  end)

  events.on("use", function(who)
    if store.dead then return end
    local player, ball = locate(who.body), locate(ball_id())
    if not ball then return world.say("The ball is gone.") end
    if not (player and is_within(player, ball, REACH_M)) then
      return world.say(who.name .. ", go up to the ball on foot first.")
    end
    dribbler, free_at = nil, world.time() + 2 * TOUCH_EVERY_S
    rules.strike(player, ball, who)
  end)
end

return game
