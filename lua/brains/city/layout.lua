-- Fits a town to its site: three or four streets that curve away from a round square, with plots along them.
--
-- The plan is a list of jobs. Each is a place, with the `kind` of thing that goes there (see works.lua), a `name`,
-- somewhere to `stand` meanwhile, and perhaps the name of an earlier job that it `needs`.

local kit = require("kit")
local places = require("places")
local site = require("site")

local layout = {}

local FEWEST_PLOTS = 11 -- More than a town must have, since some may be refused.
local SQUARE_M = site.SQUARE_RADIUS_M
local SQUARE_PLOT_M = 20
local SETBACK_M = 10 -- From the middle of a street to the middle of a house.
-- How far out each pair of houses is. A pad can level ground 3 m beyond its house, and neighbours' must not overlap.
local ROWS_M = { 28.5, 42 }
local STEEPEST_STREET = 0.11
local DEEPEST_CUT_M = 1.6
local NEIGHBOURS_M, HIGHEST_TERRACE_M = 16, 1.4

local BEGINNINGS = { "Alder", "Ash", "Bram", "Elder", "Fern", "Hazel", "Lark", "Marl", "Rush", "Thorn", "Wil", "Yew" }
local ENDINGS = { "bury", "by", "combe", "dale", "field", "ford", "ham", "stead", "ton", "wick" }
local STREETS = { "High Street", "Mill Lane", "Orchard Row", "Weavers' Walk" }

local function dry_ground(place)
  local y = world.ground(place.x, place.z)
  return y and y >= site.DRY_M and y or nil
end

local function add(town, kind, name, place, stand, needs)
  local job = { kind = kind, name = name, x = place.x, z = place.z, yaw = place.yaw, needs = needs }
  job.stand = { x = stand.x, z = stand.z }
  town.jobs[#town.jobs + 1] = job
  return job
end

local function suits_a_house(town, plot, level)
  for side = -1, 1, 2 do
    local y = dry_ground(places.from(plot, side * 4, -4))
    if not y or math.abs(y - level) > DEEPEST_CUT_M then return false end
  end
  for _, job in ipairs(town.jobs) do
    local is_neighbour = job.kind == "house" and places.distance(job, plot) < NEIGHBOURS_M
    if is_neighbour and math.abs(job.y - level) > HIGHEST_TERRACE_M then return false end
  end
  return true
end

-- `front` is on the paving, and faces the plot. The house is made level with it, so the way to the door is flat.
local function add_house(town, front, level, name, street)
  local plot = places.facing(places.from(front, 0, SETBACK_M), front.yaw + 180)
  if not suits_a_house(town, plot, level) then return end
  town.plots = town.plots + 1
  local size = { width = math.random(35, 42) / 5, depth = math.random(30, 35) / 5 }
  local house = add(town, "house", name, plot, front, street)
  house.y, house.size, house.style = level, size, town.first_style + town.plots
  local garden = add(town, "garden", "Garden of " .. name, plot, front, name)
  garden.size, garden.gate_m = size, SETBACK_M - (street and 3.3 or 0)
end

local function add_square_house(town, bearing, number)
  local edge = places.on_bearing(town, bearing, SQUARE_PLOT_M - SETBACK_M)
  local level = dry_ground(edge)
  if level then add_house(town, edge, level, number .. " Market Place") end
end

-- A street goes as far as the ground is dry and gentle, and ends just past its last houses.
local function add_street(town, bearing, name)
  local bend = (math.random() - 0.5) / 200
  local function aside(out_m) return bend * (out_m - SQUARE_M) ^ 2 end
  local function along(out_m)
    local turn = math.deg(math.atan(2 * bend * (out_m - SQUARE_M)))
    return places.facing(places.from(places.facing(town, bearing), aside(out_m), out_m), bearing + turn)
  end

  local levels, last_m, last_y = {}, SQUARE_M, dry_ground(along(SQUARE_M))
  for row, out_m in ipairs(ROWS_M) do
    local y = last_y and dry_ground(along(out_m))
    if not (y and dry_ground(along(out_m + 7))) then break end
    if math.abs(y - last_y) > STEEPEST_STREET * (out_m - last_m) then break end
    levels[row], last_m, last_y = y, out_m, y
  end
  if #levels == 0 then return end

  local origin = places.on_bearing(town, bearing, ROWS_M[1])
  local street = add(town, "street", name, origin, along(SQUARE_M - 1))
  street.path = {}
  for step = 0, 6 do
    local out_m = SQUARE_M - 1 + step / 6 * (last_m + 7 - SQUARE_M)
    street.path[step + 1] = { x = aside(out_m), z = out_m - ROWS_M[1] }
  end
  for row, level in ipairs(levels) do
    local middle, lamp = along(ROWS_M[row]), along(ROWS_M[row] - 6.75)
    add(town, "lamp", "a lamp in " .. name, places.from(lamp, row == 1 and 3 or -3, 0), lamp, name)
    add_house(town, places.facing(middle, middle.yaw - 90), level, (2 * row - 1) .. " " .. name, name)
    add_house(town, places.facing(middle, middle.yaw + 90), level, (2 * row) .. " " .. name, name)
  end
end

-- Returns the town, or nil if too few houses would fit.
function layout.plan(centre)
  -- The lie of the land has a say in every choice.
  math.randomseed(math.random(0), math.floor(world.ground(centre.x, centre.z) * 1000))
  local name = kit.pick(BEGINNINGS) .. kit.pick(ENDINGS)
  local town = { name = name, x = centre.x, z = centre.z, jobs = {}, plots = 0, first_style = math.random(60) }
  town.built, town.standing = {}, {}

  -- The first site has the agent's home behind its centre, so the stall goes ahead.
  local count, first = math.random(3, 4), centre.yaw
  local stall, start = places.on_bearing(town, first, 6.2), places.on_bearing(town, first + 40, 5)
  town.square = { kind = "square", name = name .. " Square", x = town.x, z = town.z, yaw = 0, stand = start }
  town.jobs = { { kind = "kitchen", name = "Kitchen" }, { kind = "bed", name = "Bed" } }
  add(town, "fountain", name .. " Fountain", places.facing(town, first + 45), start)
  add(town, "stall", "the market stall", places.facing(stall, first + 180), start)

  local apart = 360 / count
  for number = 1, count do
    local between = first + (number - 1) * apart
    local bearing = between + apart / 2 + (math.random() - 0.5) * (apart - 86)
    add_square_house(town, between, number)
    local lamp = places.on_bearing(town, bearing - 24, 9.2)
    add(town, "lamp", "a lamp in the square", lamp, places.on_bearing(town, bearing, 8))
    add_street(town, bearing, STREETS[number])
  end
  return town.plots >= FEWEST_PLOTS and town or nil
end

return layout
