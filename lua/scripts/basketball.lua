-- A basketball hoop. Walking into the ball dribbles it, and using the court shoots. Facing the ring is the skill.

local game = require("ball_game")

local RING, RING_M = { x = 0, y = 3.05, z = 3.2 }, 0.28
local HALF_WIDTH_M, HALF_LENGTH_M, ARC_M = 6.5, 5, 6
local GRAVITY, HANDS_M, OVER_THE_RING_M = 9.81, 2, 1.3
local ASSISTED_DEG, ERROR_KEPT = 45, 0.2
local POINTS_TO_WIN = 21

local function show(points)
  store.points = points
  world.setReadout("points", { value = points })
end

local function has_dropped_through(ball, last)
  if not (last.y >= RING.y and ball.y < RING.y) then return false end
  local share = (last.y - RING.y) / (last.y - ball.y)
  local crossing = { x = last.x + (ball.x - last.x) * share, z = last.z + (ball.z - last.z) * share }
  return game.apart(crossing, RING) <= RING_M
end

local rules = { spot = { x = 0, y = 0.5, z = -1.5 }, bounce = 3 }

function rules.judge(ball, last)
  if has_dropped_through(ball, last) then
    local shot = store.shot or { name = "Somebody", worth = 2 }
    show((store.points or 0) + shot.worth)
    world.say(shot.name .. " scores " .. shot.worth .. (store.points < POINTS_TO_WIN and "!" or ", and that is the game!"))
    game.throw(0, 0, -1) -- the net takes its speed
    game.whistle()
  elseif math.abs(ball.x) > HALF_WIDTH_M or math.abs(ball.z) > HALF_LENGTH_M or (ball.y > 1.5 and not ball.moving) then
    game.whistle()
  end
end

function rules.strike(player, ball, who)
  local hands = { x = player.x, y = player.y + HANDS_M, z = player.z }
  local from = game.place(hands.x, hands.y, hands.z) and hands or ball
  local toward = math.deg(math.atan(RING.x - from.x, RING.z - from.z))
  local off = (player.yaw - toward + 180) % 360 - 180
  local up = math.sqrt(2 * GRAVITY * math.max(RING.y + OVER_THE_RING_M - from.y, 0))
  local seconds = up / GRAVITY + math.sqrt(2 * OVER_THE_RING_M / GRAVITY)
  local metres = game.apart(from, RING)
  store.shot = { name = who.name, worth = metres > ARC_M and 3 or 2 }
  game.throw(toward + (math.abs(off) <= ASSISTED_DEG and off * ERROR_KEPT or off), metres / seconds, up)
end

function rules.restart()
  store.shot = nil
  if (store.points or 0) >= POINTS_TO_WIN then show(0) end
end

game.play(rules)
