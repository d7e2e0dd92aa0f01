-- Shorthand for writing a design in the friendly vocabulary.

local surfaces = require("surfaces")

local kit = {}

function kit.pick(choices)
  return choices[math.random(#choices)]
end

-- A part's `repeat`, which Lua keeps as a word of its own.
function kit.run(count, x, y, z)
  return count > 1 and { count = count, step = { x = x, y = y, z = z } } or nil
end

-- Returns an empty design, and a function that adds a part to it:
--   add(id, shape, { x, y, z }, { width, height, depth }, paint, { any other words, with `run` for repeat })
-- A paint is { colour, the name of a surface }, and the design comes to carry each surface that it uses.
function kit.design(name, type)
  local design, carried = { name = name, type = type, parts = {} }, {}

  local function add(id, shape, at, size, paint, part)
    part = part or {}
    part.id, part.shape, part.colour = id, shape, paint[1]
    part.x, part.y, part.z = at[1], at[2], at[3]
    part.width, part.height, part.depth = size[1], size[2], size[3]
    part["repeat"], part.run = part.run, nil
    local surface = paint[2]
    if surface then
      part.surface, part.tiling = surface, surfaces[surface].tiling
      if not carried[surface] then
        carried[surface], design.materials = true, design.materials or {}
        table.insert(design.materials, { name = surface, svg = surfaces[surface].svg() })
      end
    end
    table.insert(design.parts, part)
  end

  return design, add
end

return kit
