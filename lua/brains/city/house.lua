-- Designs a house for a plot. Its origin is on the ground at its middle, and its door is in the middle of the +z side.
--
-- Saving a design takes time for each part, so detail comes from surfaces, and the furniture is included.

local kit = require("kit")
local roof = require("roof")

local house = {}

local FLOOR_M, STOREY_M, WALL_M = 0.28, 2.7, 0.22
local DOOR_WIDTH_M, DOOR_HEIGHT_M = 1.4, 2.2 -- The opening that the world's Door fills.
local TREADS, TREAD_M, STAIR_WIDTH_M = 10, 0.3, 1.1
local LOBBY_M = 1.3 -- From the front wall to the foot of the stairs.

local OAK, BOARDS, FOOTING = { "#5a4030" }, { "#bd9160", "boards" }, { "#a39d91", "stone" }
local FRAME, GLASS = { "#f7f2e7" }, { "#86b4cf", "leaded" }
local WASHES = { "#f4e6c8", "#f0c9b4", "#f2d98d", "#cfdfe0", "#dde3c2", "#faf3e6" }
local SHUTTERS = { { "#3f7059" }, { "#38648f" }, { "#9c3d34" }, { "#2f7f86" }, { "#6b4a72" } }

-- Neighbours have consecutive style numbers, and these lists differ in length, so no two neighbours are alike.
local WALLS = { "plaster", "brick", "timber", "stone", "plaster", "boards", "timber" }
local STOREYS = { 2, 1, 2 }
local ROOFS = { "eaves", "gable", "dormer", "gable" }

local function nth(choices, number)
  return choices[number % #choices + 1]
end

local function wall_paint(surface)
  local colours = { brick = "#ffffff", stone = "#d8ccb4", boards = kit.pick({ "#a8493a", "#7f9fae", "#c9a267" }) }
  return { colours[surface] or kit.pick(WASHES), surface }
end

local function add_base(add, it)
  add("floor", "cube", { 0, FLOOR_M / 2, 0 }, { it.width + 0.06, FLOOR_M, it.depth + 0.06 }, BOARDS, { solid = true })
  add("footing", "cube", { 0, -0.17, 0 }, { it.width + 0.2, 0.84, it.depth + 0.2 }, FOOTING)
  add("doorstep", "cube", { 0, 0.02, it.depth / 2 + 0.38 }, { 1.8, 0.28, 0.7 }, FOOTING, { solid = true })
end

-- Four walls from `base` up. No part has a hole, so a doorway is two piers and a lintel.
local function add_walls(add, it, name, base, height, paint)
  local y, to_front, to_side = base + height / 2, (it.depth - WALL_M) / 2, (it.width - WALL_M) / 2
  local function wall(id, at, size, run)
    add(name .. id, "cube", at, size, paint, { solid = true, tag = "wall", run = run })
  end
  wall("_side", { -to_side, y, 0 }, { WALL_M, height, it.depth - 2 * WALL_M }, kit.run(2, 2 * to_side, 0, 0))
  wall("_back", { 0, y, -to_front }, { it.width, height, WALL_M })
  if base > FLOOR_M then return wall("_front", { 0, y, to_front }, { it.width, height, WALL_M }) end
  local pier, lintel = (it.width - DOOR_WIDTH_M) / 2, height - DOOR_HEIGHT_M
  wall("_pier", { (pier - it.width) / 2, y, to_front }, { pier, height, WALL_M }, kit.run(2, it.width - pier, 0, 0))
  wall("_lintel", { 0, base + height - lintel / 2, to_front }, { DOOR_WIDTH_M, lintel, WALL_M })
end

-- A frame and a pane stand proud of both faces of the wall. One board behind them shows as two shutters.
local function add_window(add, id, at, yaw, run, shutters)
  add(id, "cube", at, { 1.1, 1.3, WALL_M + 0.1 }, FRAME, { yaw = yaw, run = run })
  add(id .. "_pane", "cube", { 0, 0, 0 }, { 0.9, 1.1, WALL_M + 0.13 }, GLASS, { parent = id, tag = "window" })
  if shutters then
    add(id .. "_shutters", "cube", { 0, 0, WALL_M / 2 + 0.015 }, { 1.85, 1.2, 0.04 }, shutters, { parent = id })
  end
end

local function add_windows(add, it)
  local y, to_front, to_side = FLOOR_M + 1.5, (it.depth - WALL_M) / 2, (it.width - WALL_M) / 2
  local aside, up = it.width / 4 + 0.45, kit.run(it.storeys, 0, STOREY_M, 0)
  add_window(add, "front_window", { -aside, y, to_front }, 0, kit.run(2, 2 * aside, 0, 0), it.shutters)
  if it.storeys == 2 then
    local count = it.width > 7.6 and 3 or 2
    local run = kit.run(count, 2 * aside / (count - 1), 0, 0)
    add_window(add, "upper_window", { -aside, y + STOREY_M, to_front }, 0, run, it.shutters)
  end
  add_window(add, "back_window", { 0.8, y, -to_front }, 180, up)
  add_window(add, "west_window", { -to_side, y, 0.9 }, 270, up)
  add_window(add, "east_window", { to_side, y + (it.storeys - 1) * STOREY_M, 0 }, 90)
end

local function add_porch(add, it)
  local front, top = it.depth / 2, FLOOR_M + DOOR_HEIGHT_M
  local jamb = { -DOOR_WIDTH_M / 2 - 0.08, (FLOOR_M + top) / 2, front + 0.03 }
  add("jamb", "cube", jamb, { 0.14, DOOR_HEIGHT_M, 0.1 }, OAK, { run = kit.run(2, DOOR_WIDTH_M + 0.16, 0, 0) })
  add("canopy", "wedge", { 0, top + 0.2, front + 0.4 }, { 2.1, 0.4, 0.8 }, it.covering, { yaw = 180 })
end

-- The stair climbs the east wall toward the back. The upper floor is an L, which leaves it open overhead.
local function add_upstairs(add, it)
  local east, north = it.width / 2 - WALL_M, it.depth / 2 - WALL_M
  local rise, foot, well = STOREY_M / TREADS, north - LOBBY_M, east - STAIR_WIDTH_M
  local head, level = foot - TREADS * TREAD_M, FLOOR_M + STOREY_M
  add("tread", "cube", { east - STAIR_WIDTH_M / 2, FLOOR_M + rise / 2, foot - TREAD_M / 2 },
    { STAIR_WIDTH_M, rise, TREAD_M }, { "#94683f" }, { solid = true, run = kit.run(TREADS, 0, rise, -TREAD_M) })
  add("upper_floor", "prism", { 0, level - 0.16, 0 }, { 1, 0.16, 1 }, BOARDS, { solid = true, path = {
    { x = -east, z = -north }, { x = east, z = -north }, { x = east, z = head },
    { x = well, z = head }, { x = well, z = north }, { x = -east, z = north },
  } })
  add("banister", "cube", { well - 0.04, level + 0.45, (north + head) / 2 }, { 0.06, 0.9, north - head }, OAK,
    { solid = true })
end

-- A room for each storey, out to the middle of the walls.
local function rooms_of(it)
  local x, z, level = (it.width - WALL_M) / 2, (it.depth - WALL_M) / 2, FLOOR_M + STOREY_M
  local function room(name, title, floor, description)
    return {
      name = name, title = title, description = description, floor = floor, ceiling = floor + STOREY_M,
      outline = { { x = -x, z = -z }, { x = x, z = -z }, { x = x, z = z }, { x = -x, z = z } },
      placements = { { name = "middle", title = "the middle of the floor", y = floor } },
    }
  end
  local rooms = { room("kitchen", "Kitchen", FLOOR_M, "A boarded room behind leaded windows.") }
  local exits = { { name = "front_door", from = "kitchen", y = FLOOR_M, z = z, door = "front_door" } }
  if it.storeys == 2 then
    rooms[2] = room("bedroom", "Bedroom", level, "A room under the roof, with a banister along the stairs.")
    exits[2] = {
      name = "stairs", from = "kitchen", to = "bedroom", x = it.width / 2 - WALL_M - STAIR_WIDTH_M / 2,
      y = FLOOR_M + STOREY_M / 2, z = it.depth / 2 - WALL_M - LOBBY_M - (TREADS - 1) * TREAD_M / 2,
    }
  end
  return { rooms = rooms, exits = exits }
end

function house.design(plot, town)
  local design, add = kit.design(plot.name .. ", " .. town.name, "house")
  local it = {
    width = plot.size.width,
    depth = plot.size.depth,
    storeys = nth(STOREYS, plot.style),
    walls = wall_paint(nth(WALLS, plot.style)),
    roof = nth(ROOFS, plot.style),
    shutters = kit.pick(SHUTTERS),
  }
  it.eaves = FLOOR_M + it.storeys * STOREY_M
  it.covering = roof.covering(it)

  add_base(add, it)
  if it.storeys == 2 and it.walls[2] == "timber" then
    add_walls(add, it, "lower", FLOOR_M, STOREY_M, wall_paint(kit.pick({ "brick", "stone" })))
    add_walls(add, it, "upper", FLOOR_M + STOREY_M, STOREY_M, it.walls)
  else
    add_walls(add, it, "wall", FLOOR_M, it.storeys * STOREY_M, it.walls)
  end
  if it.storeys == 2 then add_upstairs(add, it) end
  add_windows(add, it)
  add_porch(add, it)
  roof.add(add, it)
  design.capability = rooms_of(it)

  local west, back = WALL_M - it.width / 2, WALL_M - it.depth / 2
  design.includes = { { design = "Door", y = FLOOR_M, z = (it.depth - WALL_M) / 2, tag = "front_door" } }
  if town.kitchen then
    table.insert(design.includes, { design = town.kitchen, x = west + 1.2, y = FLOOR_M, z = back + 1.5 })
  end
  if town.bed then
    local x = it.storeys == 2 and west + 0.9 or -west - 0.9
    table.insert(design.includes, { design = town.bed, x = x, y = it.eaves - STOREY_M, z = back + 1.1 })
  end
  return design
end

return house
