-- tostring and print. Objects are numbered in the order they are first shown, in place of their addresses.

local text = {}
local numbers, last_number = setmetatable({}, { __mode = "k" }), 0
local has_address = { table = true, ["function"] = true, thread = true }

function text.address(value)
  if not has_address[type(value)] then return "(null)" end
  if not numbers[value] then
    last_number = last_number + 1
    numbers[value] = last_number
  end
  return string.format("0x%08x", numbers[value])
end

function text.tostring(...)
  local value = ...
  if not has_address[type(value)] then
    if value == nil and select("#", ...) == 0 then fail("bad argument #1 to 'tostring' (value expected)") end
    return tostring(value)
  end
  local metatable = metatable_of(value)
  if metatable and metatable.__tostring ~= nil then return tostring(value) end
  local name = metatable and metatable.__name
  return (type(name) == "string" and name or type(value)) .. ": " .. text.address(value)
end

function text.print(...)
  charge(200)
  local values, words, room = { ... }, {}, 4 * LOG_LINE_CHARACTERS
  for index = 1, select("#", ...) do
    words[index] = string.sub(text.tostring(values[index]), 1, room)
    room = room - #words[index] - 1
    if room <= 0 then break end
  end
  ask("print", "log", table.concat(words, "\t"))
end

return text
