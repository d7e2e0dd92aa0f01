-- Seamless SVG tiles, 96 units square. A tile is multiplied over its part's colour, so most are in greys.

local SIDE = 96

local function tile(ground, shapes)
  return '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 96 96">'
    .. ('<rect width="96" height="96" fill="%s"/>%s</svg>'):format(ground, shapes)
end

local function fill(colour, path)
  return ('<path fill="%s" d="%s"/>'):format(colour, path)
end

local function stroke(colour, width, path)
  return ('<path fill="none" stroke="%s" stroke-width="%g" d="%s"/>'):format(colour, width, path)
end

-- Blocks in running bond, with one path for each shade. A block that leaves by the right comes back on the left.
local function courses(rows, columns, joint, mortar, shades)
  local width, height, paths = SIDE // columns, SIDE // rows, {}
  for row = 0, rows - 1 do
    for column = -(row % 2), columns - 1 do
      local shade = (row * 2 + column % columns * (row + 1)) % #shades + 1
      local x = column * width + row % 2 * width // 2
      paths[shade] = (paths[shade] or "")
        .. ("M%d %dh%gv%gh%gz"):format(x, row * height, width - joint, height - joint, joint - width)
    end
  end
  for shade, colour in ipairs(shades) do paths[shade] = paths[shade] and fill(colour, paths[shade]) or "" end
  return tile(mortar, table.concat(paths))
end

local GREYS = { "#fff", "#ececec", "#dadada" }

-- `tiling` is the number of tiles to a metre.
local function surface(tiling, draw, ...)
  local arguments = { ... }
  return { tiling = tiling, svg = function() return draw(table.unpack(arguments)) end }
end

return {
  brick = surface(1, courses, 8, 3, 1.5, "#dccfbb", { "#b9623f", "#a5523a", "#c4744e" }),
  stone = surface(0.7, courses, 4, 2, 1.5, "#aaa", GREYS),
  setts = surface(0.6, courses, 6, 4, 1.5, "#aaa", GREYS),
  tiles = surface(0.8, courses, 4, 4, 1.5, "#999", GREYS),
  boards = surface(0.7, courses, 6, 1, 1, "#999", GREYS),
  plaster = surface(0.5, tile, "#fff",
    stroke("#f5f3ef", 5, "M8 14q9-6 20 0M52 30q12 7 26 0M18 58q11 6 22-1M60 80q10-6 22 0")),
  timber = surface(0.37, tile, "#fff",
    stroke("#5a4030", 5, "M0 0h96v96h-96zM32 0v96M64 0v96M0 60h96M0 96l32-36M96 96l-32-36")),
  thatch = surface(0.8, tile, "#fff",
    stroke("#ddd", 2, "M8 0v40M27 6v42M47 0v36M70 8v40M86 0v44M16 50v46M38 54v42M58 48v40M79 56v40")
    .. stroke("#ccc", 3, "M0 47h96M0 94h96")),
  leaded = surface(2.4, tile, "#fff", fill("#d5dde4", "M0 96l96-96v96z") .. stroke("#55595e", 5, "M0 0h96v96h-96z")),
  leaves = surface(1.6, tile, "#e2e2e2",
    stroke("#fff", 9, "M8 16l12-7M50 10l11 9M76 44l12-6M26 50l11 9M58 80l12-7M10 84l10 6")
    .. stroke("#b8b8b8", 8, "M30 28l11 5M74 18l10-7M54 50l8 9M8 56l7 9M34 84l10-6M80 76l8 9")),
}
