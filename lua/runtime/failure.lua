-- Says why an event failed. It runs no script code, so an error's __tostring is never called.

local failure = {}

function failure.check_memory()
  collectgarbage()
  if used_bytes() > MEMORY_BYTES then stop("memory") end
end

local function words(problem)
  local kind = type(problem)
  if kind == "table" and type(rawget(problem, "message")) == "string" then return words(rawget(problem, "message")) end
  if kind == "string" then return string.sub(problem, 1, 4 * ERROR_CHARACTERS) end
  if kind == "number" then return tostring(problem) end
  return "the script raised a " .. kind .. " value as an error"
end

local function defined_at(body)
  local info = getinfo(body, "S")
  if string.sub(info.source, 1, 1) == "@" then
    return string.sub(info.source, 2) .. ":" .. math.max(info.linedefined, 1)
  end
end

function failure.describe(problem)
  pcall(screen, problem)
  -- A Python exception that lupa caught: raising it again hands it back to the caller.
  if fault then error(fault) end
  return stopped, words(problem), place or root and (where(root) or defined_at(root_body)) or first_line
end

return failure
