-- require, from the host's files.

local paths, results, loading = {}, {}, {}

local unmark = { __close = function(mark) loading[mark.path] = nil end }

local function require(name)
  if type(name) ~= "string" or #name > 256 then fail("require: needs a module's name, of at most 256 bytes") end
  if results[paths[name]] ~= nil then return results[paths[name]] end
  charge(500)
  local path, source, zero_byte = ask("require", "module", name)
  paths[name] = path
  if results[path] ~= nil then return results[path] end
  if loading[path] then
    fail("require: " .. path .. " is still loading: modules require each other in a cycle, or it is asleep")
  end
  if zero_byte then saw_zero_byte() end
  local body, problem = compile(path, source)
  if not body then error(problem, 0) end
  local _ <close> = setmetatable({ path = path }, unmark)
  loading[path] = true
  local result = body(name, path)
  results[path] = result == nil or result
  return results[path], path
end

return { require = require }
