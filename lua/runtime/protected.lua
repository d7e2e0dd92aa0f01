-- pcall and xpcall, which catch everything but a limit.

local protected = {}

local function screened(ok, ...)
  if not ok then screen((...)) end
  return ok, ...
end

function protected.pcall(...)
  if select("#", ...) == 0 then fail("bad argument #1 to 'pcall' (value expected)") end
  return screened(pcall(...))
end

-- Lua would run the handler where the error arose, which may be inside the hook, where nothing is counted.
local function handled(handler, ok, ...)
  if ok then return true, ... end
  local problem = ...
  for _ = 1, 20 do
    screen(problem)
    ok, problem = pcall(handler, problem)
    if ok then return false, problem end
  end
  screen(problem)
  return false, "error in error handling"
end

function protected.xpcall(body, handler, ...)
  if type(handler) ~= "function" then
    fail("bad argument #2 to 'xpcall' (function expected, got " .. type(handler) .. ")")
  end
  return handled(handler, pcall(body, ...))
end

return protected
