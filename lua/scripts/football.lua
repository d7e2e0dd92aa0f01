-- A football pitch. Walking into the ball dribbles it, and using the pitch kicks it the way that the player faces.

local game = require("ball_game")

local GOAL_LINE_M, TOUCHLINE_M = 9, 5.5
local HALF_GOAL_M, BAR_M, NET_M = 1.65, 2.05, 1.2
local KICK_SPEED, KICK_LIFT = 12, 2.5
local GOALS_TO_WIN = 5

local function show(red, blue)
  store.goals = { red = red, blue = blue }
  world.setReadout("red", { value = red })
  world.setReadout("blue", { value = blue })
end

local function score(team, name)
  local goals = store.goals or { red = 0, blue = 0 }
  goals[team] = goals[team] + 1
  show(goals.red, goals.blue)
  local news = goals[team] < GOALS_TO_WIN and "Goal for " .. name .. "!" or name .. " wins!"
  world.say(string.format("%s Red %d, Blue %d.", news, goals.red, goals.blue))
end

local rules = { spot = { x = 0, y = 0.5, z = 0 }, bounce = 0 }

function rules.judge(ball)
  local past = math.abs(ball.z) - GOAL_LINE_M
  if past > 0 and past < NET_M and math.abs(ball.x) < HALF_GOAL_M and ball.y < BAR_M then
    if ball.z > 0 then score("red", "Red") else score("blue", "Blue") end
    game.whistle()
  elseif past > 0.05 or math.abs(ball.x) > TOUCHLINE_M + 0.05 or (ball.y > 1.5 and not ball.moving) then
    game.whistle()
  end
end

function rules.strike(player) game.throw(player.yaw, KICK_SPEED, KICK_LIFT) end

function rules.restart()
  if store.goals and math.max(store.goals.red, store.goals.blue) >= GOALS_TO_WIN then show(0, 0) end
end

game.play(rules)
