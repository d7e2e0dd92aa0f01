-- What the guards share in calling Lua's own library functions.

local calls = {}

local function settle(name, real, arguments, ok, ...)
  if ok then return ... end
  local problem = ...
  if problem == "not enough memory" and arguments then
    collectgarbage()
    check_time()
    return settle(name, real, nil, pcall(real, table.unpack(arguments, 1, arguments.n)))
  end
  screen(problem)
  fail((string.gsub(problem, "^(bad argument #%d+ to )'%?'", "%1'" .. name .. "'")))
end

-- For a function that calls no script code. Its errors get the script's line, and since Lua's string buffers
-- give up without collecting garbage, it gets a second try.
function calls.pure(name, real, ...)
  return settle(name, real, table.pack(...), pcall(real, ...))
end

-- Charges for a pass over this many bytes.
function calls.charge_bytes(bytes)
  if bytes < 256 then return end
  charge(bytes // 64)
  if bytes > 8192 then check_time() end
end

-- An integer argument as the libraries read it, or nil if they would refuse it.
function calls.integer(value, default)
  if value == nil then return default end
  return math.tointeger(value)
end

return calls
