-- The few functions on numbers that could be slow, or differ between runs.

local numbers = {}

function numbers.tonumber(...)
  local value = ...
  if type(value) == "string" then charge(#value // 16) end
  return tonumber(...)
end

-- These compare anything, long strings included, so a long list is compared where the hook can see it.
local function extreme(name, better)
  return function(...)
    local count, best, other = select("#", ...), ...
    if count <= 2 then return math[name](...) end
    local values = { ... }
    for index = 2, count do
      other = values[index]
      if better(other, best) then best = other end
    end
    return best
  end
end

numbers.max = extreme("max", function(a, b) return b < a end)
numbers.min = extreme("min", function(a, b) return a < b end)

function numbers.randomseed(...)
  if select("#", ...) == 0 then return math.randomseed(math.random(0), math.random(0)) end
  return math.randomseed(...)
end

function numbers.collectgarbage(option)
  if option ~= "count" then fail('collectgarbage: only "count" is available') end
  return used_bytes() / 1024
end

return numbers
