-- The table library, with every range charged for.

local tables = {}
local calls = need("calls")
local pure, integer = calls.pure, calls.integer
local STRETCH <const> = 2048

local function charge_range(first, last)
  if first and last and last > first then charge(math.min(last + 0.0 - first, 1e9) // 4) end
end

-- Metamethods can lie about a length and be slow. Through this stand-in the hook counts every access.
local function counted(list)
  return setmetatable({}, {
    __index = function(_, index) return list[index] end,
    __newindex = function(_, index, value) list[index] = value end,
    __len = function() return #list end,
  })
end

local function require_table(name, list, place)
  if type(list) ~= "table" then
    fail("bad argument #" .. (place or 1) .. " to '" .. name .. "' (table expected, got " .. type(list) .. ")")
  end
end

local function is_raw(list)
  local metatable = metatable_of(list)
  return not metatable or metatable.__index == nil and metatable.__newindex == nil and metatable.__len == nil
end

function tables.insert(list, ...)
  if type(list) == "table" and select("#", ...) == 1 then
    list[#list + 1] = ...
    return
  end
  require_table("insert", list)
  if not is_raw(list) then return table.insert(counted(list), ...) end
  charge_range(integer((...)), #list)
  return pure("insert", table.insert, list, ...)
end

function tables.remove(list, place)
  if type(list) ~= "table" then require_table("remove", list) end
  if place == nil then return table.remove(list) end
  if not is_raw(list) then return table.remove(counted(list), place) end
  charge_range(integer(place), #list)
  return table.remove(list, place)
end

function tables.move(source, first, last, to, target)
  require_table("move", source)
  if target == nil then target = source end
  require_table("move", target, 5)
  if is_raw(source) and is_raw(target) then
    charge_range(integer(first), integer(last))
    table.move(source, first, last, to, target)
    check_time()
  else
    table.move(counted(source), first, last, to, not rawequal(source, target) and counted(target) or nil)
  end
  return target
end

function tables.unpack(list, first, last)
  require_table("unpack", list)
  if not is_raw(list) then return table.unpack(counted(list), first, last) end
  charge_range(integer(first, 1), integer(last, #list))
  return table.unpack(list, first, last)
end

function tables.concat(list, separator, first, last)
  require_table("concat", list)
  if not is_raw(list) then return table.concat(counted(list), separator, first, last) end
  local from, to = integer(first, 1), integer(last, #list)
  charge_range(from, to)
  -- A float takes microseconds to turn into text, so a long list is joined in stretches, against the clock.
  if from and to and to + 0.0 - from > 64 then
    local stretches = {}
    for at = from, to, STRETCH do
      check_time()
      local stretch_end = to - at < STRETCH and to or at + STRETCH - 1
      stretches[#stretches + 1] = pure("concat", table.concat, list, separator, at, stretch_end)
    end
    list, first, last = stretches, nil, nil
  end
  local text = pure("concat", table.concat, list, separator, first, last)
  calls.charge_bytes(#text)
  return text
end

local function less(a, b) return a < b end

-- Lua's own sort, but always with a comparator written in Lua, so that the hook counts every comparison.
function tables.sort(list, before)
  require_table("sort", list)
  if before == nil then
    before = less
  elseif type(before) == "function" and getinfo(before, "S").what == "C" then
    local built_in = before
    before = function(a, b) return built_in(a, b) end
  end
  return table.sort(list, before)
end

function tables.create(items, fields)
  charge_range(0, (integer(items) or 0) // 4 + (integer(fields) or 0) // 4)
  return pure("create", table.create, items, fields)
end

return tables
