-- A house's roof and chimney.

local kit = require("kit")

local roof = {}

local OVERHANG_M = 0.4
local COVERINGS = { { "#c2603f", "tiles" }, { "#a34a38", "tiles" }, { "#66727f", "tiles" }, { "#cf8550", "tiles" } }
local THATCH = { "#d2b06a", "thatch" }

function roof.covering(house)
  return house.storeys == 1 and math.random() < 0.6 and THATCH or kit.pick(COVERINGS)
end

-- Two wedges make the gables and the ceiling, and a tilted slab covers each. All hang from the ridge, which
-- runs along x until `yaw` turns it.
local function add_pitched(add, house, id, it)
  local thickness, run = house.covering == THATCH and 0.3 or 0.12, it.span / 2
  local slope = math.atan(it.rise, run)
  local sine, cosine = math.sin(slope), math.cos(slope)
  local length, slab = it.length + 2 * OVERHANG_M, run / cosine + it.overhang
  local top = { 0, house.eaves + it.rise + thickness / 2, it.z }
  add(id, "cube", top, { length + 0.06, thickness + 0.1, 2 * thickness + 0.06 }, house.covering, { yaw = it.yaw })
  for side = -1, 1, 2 do
    local name = id .. (side < 0 and "_back" or "_front")
    add(name .. "_gable", "wedge", { 0, -(it.rise + thickness) / 2, side * run / 2 }, { it.length, it.rise, run },
      house.walls, { parent = id, yaw = 90 + 90 * side, solid = it.solid, tag = "roof" })
    local y, z = (thickness * cosine - slab * sine - thickness) / 2, (slab * cosine + thickness * sine) / 2
    add(name, "cube", { 0, y, side * z }, { length, thickness, slab }, house.covering,
      { parent = id, pitch = side * math.deg(slope), tag = "roof" })
  end
end

function roof.add(add, house)
  local main = { length = house.width, span = house.depth, yaw = 0, z = 0, overhang = OVERHANG_M, solid = true }
  if house.roof == "gable" then main.length, main.span, main.yaw = house.depth, house.width, 90 end
  main.rise = main.span * math.random(33, 45) / 100
  add_pitched(add, house, "ridge", main)

  if house.roof == "dormer" then
    local dormer = { length = house.depth / 2, span = 4, rise = 0.8 * main.rise, yaw = 90, overhang = 0.15 }
    dormer.z = dormer.length / 2 + OVERHANG_M + 0.15
    add_pitched(add, house, "dormer", dormer)
  end

  -- Over the kitchen's hearth, and clear of the ridge.
  local x, z, height = 1.4 - house.width / 2, 0.7 - house.depth / 2, main.rise + 0.2
  add("chimney", "cube", { x, house.eaves + 0.1 + height / 2, z }, { 0.8, height, 0.7 }, { "#ffffff", "brick" })
  add("chimney_pot", "cylinder", { 0, height / 2 + 0.18, 0 }, { 0.3, 0.4, 0.3 }, { "#b9683f" }, { parent = "chimney" })
end

return roof
