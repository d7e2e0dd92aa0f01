-- Fills a whole library at once, for a script that lists it or gives it a metatable.

local function fill(library)
  local name = library_names[library]
  local keys = { ask(name, "members", name) }
  for key in next, _ENV[name] or {} do keys[#keys + 1] = key end
  for _, key in ipairs(keys) do library[key] = library[key] end
  return set_metatable(library, nil)
end

return { fill = fill }
