-- The square's fountain, and what the houses are furnished with.

local kit = require("kit")

local furniture = {}

local STONE, WATER = { "#c9c2b2", "stone" }, { "#58a6c9" }
local OAK, PINE = { "#5a4030" }, { "#b98a55", "boards" }

function furniture.fountain(job, town)
  local design, add = kit.design(job.name, "fountain")
  add("basin", "cylinder", { 0, 0.3, 0 }, { 4.2, 0.8, 4.2 }, STONE, { solid = true })
  add("pool", "cylinder", { 0, 0.69, 0 }, { 3.6, 0.06, 3.6 }, WATER)
  add("column", "cylinder", { 0, 1.25, 0 }, { 0.55, 1.2, 0.55 }, STONE)
  add("bowl", "cone", { 0, 1.75, 0 }, { 1.9, 0.6, 1.9 }, STONE, { pitch = 180 })
  add("upper_pool", "cylinder", { 0, 2.05, 0 }, { 1.6, 0.04, 1.6 }, WATER)
  add("spire", "cone", { 0, 2.65, 0 }, { 0.45, 1.3, 0.45 }, STONE)
  add("finial", "sphere", { 0, 3.3, 0 }, { 0.32, 0.32, 0.32 }, { "#dcb347" })
  for quarter = 0, 3 do
    local id, angle = "bench_" .. quarter, quarter * math.pi / 2
    local at = { 3.2 * math.sin(angle), 0.52, 3.2 * math.cos(angle) }
    add(id, "cube", at, { 1.7, 0.08, 0.45 }, PINE, { yaw = quarter * 90 })
    add(id .. "_leg", "cube", { -0.6, -0.3, 0 }, { 0.14, 0.52, 0.38 }, OAK,
      { parent = id, run = kit.run(2, 1.2, 0, 0) })
  end
  design.capability = { shows = { { key = "town", text = town.name } } }
  return design
end

-- For the back corner of a room: the hearth's back is 1.5 m behind the origin.
function furniture.kitchen(job, town)
  local design, add = kit.design(town.name .. " " .. job.name, "furniture")
  add("hearth", "cube", { 0, 1.25, -1.24 }, { 1.5, 2.5, 0.5 }, { "#ffffff", "brick" }, { solid = true })
  add("fireplace", "cube", { 0, 0.46, -1.0 }, { 0.9, 0.9, 0.06 }, { "#241d1a" })
  add("fire", "cone", { 0, 0.25, -0.96 }, { 0.5, 0.5, 0.16 }, { "#f39a2e" })
  add("mantel", "cube", { 0, 1.15, -0.92 }, { 1.6, 0.1, 0.2 }, OAK)
  add("table", "cylinder", { 0, 0.74, 0.7 }, { 1.2, 0.06, 1.2 }, PINE, { solid = true })
  add("pedestal", "cylinder", { 0, 0.36, 0.7 }, { 0.22, 0.72, 0.22 }, OAK)
  add("stool", "cylinder", { -0.85, 0.22, 0.7 }, { 0.36, 0.44, 0.36 }, OAK, { run = kit.run(2, 1.7, 0, 0) })
  return design
end

function furniture.bed(job, town)
  local design, add = kit.design(town.name .. " " .. job.name, "furniture")
  add("frame", "cube", { 0, 0.2, 0 }, { 1.3, 0.4, 2 }, PINE, { solid = true })
  add("headboard", "cube", { 0, 0.55, -1.03 }, { 1.4, 1.1, 0.06 }, OAK)
  add("quilt", "beveledCube", { 0, 0.45, 0.24 }, { 1.34, 0.18, 1.48 }, { "#a8443c" })
  add("pillow", "beveledCube", { 0, 0.47, -0.75 }, { 0.9, 0.16, 0.4 }, { "#f7f2e7" })
  return design
end

return furniture
