-- The ground round a house: a lawn, a path to the door, hedges, flowers and perhaps a tree.
--
-- It shares the house's origin. It is draped, so it cuts no pad, and what hangs from the lawn rides the ground.
-- Trees do not grow back through a building, so the lawn also keeps the wood away from the walls.

local kit = require("kit")

local garden = {}

local HALF_WIDTH_M, BACK_M, HEDGE_M = 6, -7, 6.1
local LAWN = { "#77a552" } -- Neighbours' lawns can overlap, and two colours would flicker.
local HEDGE = { "#44763c", "leaves" }
local BLOOMS = { "#e07a96", "#efcb55", "#a98ad6", "#f4f0e6", "#e2603f" }
local CROWNS = { "#5f9a45", "#efb6c6", "#86ad48", "#d98f3d" }

local function line(x1, z1, x2, z2)
  return { { x = x1, z = z1 }, { x = x2, z = z2 } }
end

local function add_tree(add, x)
  local crown = { kit.pick(CROWNS), "leaves" }
  add("trunk", "cylinder", { x, 0.9, BACK_M + 1.1 }, { 0.26, 2.2, 0.26 }, { "#6b4c33" }, { parent = "lawn" })
  add("crown", "sphere", { 0, 1.9, 0 }, { 2.8, 2.4, 2.8 }, crown, { parent = "trunk" })
  add("bough", "sphere", { 0.6, 2.8, 0.2 }, { 1.7, 1.5, 1.7 }, crown, { parent = "trunk" })
end

function garden.design(job, town)
  local design, add = kit.design(job.name .. ", " .. town.name, "garden")
  local front, hedge_height = job.size.depth / 2, math.random(6, 9) / 10
  add("lawn", "ribbon", { 0, 0, 0 }, { 2 * HALF_WIDTH_M, 0.06, 1 }, LAWN,
    { draped = true, path = line(0, BACK_M, 0, HEDGE_M) })
  add("path", "ribbon", { 0, 0, 0 }, { 1.5, 0.16, 1 }, { "#d6c7a4", "stone" },
    { draped = true, path = line(0, front + 0.3, 0, job.gate_m) })

  for side = -1, 1, 2 do
    local name, edge = side < 0 and "west_" or "east_", side * (HALF_WIDTH_M - 0.3)
    local hedge = line(side * 1.2, HEDGE_M - 0.2, edge, HEDGE_M - 0.2)
    hedge[3] = { x = edge, z = front - 1 }
    add(name .. "hedge", "ribbon", { 0, hedge_height / 2 - 0.05, 0 }, { 0.55, hedge_height, 1 }, HEDGE,
      { draped = true, path = hedge })
    local blooms = { kit.pick(BLOOMS), "leaves" }
    add(name .. "flowers", "sphere", { side * 1.6, 0.2, front + 0.6 }, { 0.75, 0.65, 0.7 }, blooms,
      { parent = "lawn", run = kit.run(math.random(2, 3), side * 0.8, 0, 0) })
  end
  if math.random() < 0.7 then add_tree(add, kit.pick({ -3.5, 3.5 })) end
  return design
end

return garden
