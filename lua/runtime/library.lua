-- Fills the scripts' libraries as their functions are first used.

local loaded = {}
library_names = {}

-- What a trusted file returns.
function need(file)
  local exports = loaded[file]
  if not exports then
    exports = load(ask(file, "bytecode", file), "", "b")()
    loaded[file] = exports
  end
  return exports
end

function host_function(name, cost)
  return function(...)
    charge(cost)
    outgoing[1] = { ... }
    return ask(name, "call", name, select("#", ...))
  end
end

function provide(library, key)
  local name = library .. "." .. key
  local file, cost = ask(name, "lookup", name)
  if file then return (need(file)[library] or need(file))[key] end
  if cost then return host_function(name, cost) end
  return _ENV[library] and _ENV[library][key]
end

unfilled = {
  __index = function(library, key)
    if type(key) ~= "string" or #key > 64 then return nil end
    local member = provide(library_names[library], key)
    library[key] = member
    return member
  end,
  __pairs = function(library)
    return next, need("listing").fill(library), nil
  end,
}
