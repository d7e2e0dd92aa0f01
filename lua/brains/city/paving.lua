-- Streets and the square. They are draped, so they follow the ground, and each layer is thicker than the one under it.

local kit = require("kit")
local site = require("site")

local paving = {}

local ORIGIN = { 0, 0, 0 }
local FLAGS, SETTS = { "#cfc4ab", "stone" }, { "#8f8c88", "setts" }

local function lay(add, id, path, width, thickness, paint)
  add(id, "ribbon", ORIGIN, { width, thickness, 1 }, paint, { draped = true, path = path })
end

-- A ribbon's ends are square, so a ring starts and ends in the middle of a side, where they meet flush.
local function ring(radius)
  local sides = 20
  local join = { x = 0, z = radius * math.cos(math.pi / sides) }
  local path = { join }
  for side = 1, sides do
    local angle = (side - 0.5) * 2 * math.pi / sides
    path[side + 1] = { x = radius * math.sin(angle), z = radius * math.cos(angle) }
  end
  path[sides + 2] = join
  return path
end

function paving.street(job, town)
  local design, add = kit.design(job.name .. ", " .. town.name, "road")
  lay(add, "pavement", job.path, 7, 0.12, FLAGS)
  lay(add, "carriageway", job.path, 4.4, 0.17, SETTS)
  lay(add, "centre_line", job.path, 0.16, 0.2, { "#f5efdc" })
  return design
end

function paving.square(job)
  local design, add = kit.design(job.name, "road")
  local radius = site.SQUARE_RADIUS_M
  lay(add, "paving", ring(radius / 2 + 0.7), radius - 1, 0.22, { "#cdb994", "setts" })
  lay(add, "kerb", ring(radius), 0.7, 0.26, { "#8f8c88", "stone" })
  lay(add, "inlay", ring(4.4), 0.5, 0.26, { "#ffffff", "brick" })
  return design
end

return paving
