-- find, match, gmatch and gsub. Lua's own matcher cannot be interrupted, so it is used only when the most that
-- it could do is small. Anything else goes to matcher.lua, where the hook counts the steps.

local patterns = {}
local calls = need("calls")
local pure = calls.pure

-- At some 10 ns a step.
local MOST_STEPS <const> = 2e6
local UNTIMED_STEPS <const> = 2e4
local SPECIALS <const> = "[%^$*+?.(%[%%-]"

local function as_text(name, place, value)
  if type(value) == "number" then return tostring(value) end
  if type(value) == "string" then return value end
  fail("bad argument #" .. place .. " to '" .. name .. "' (string expected, got " .. type(value) .. ")")
end

-- A script that works through one text with a few patterns has each measured once. Any collection forgets them.
local recent = setmetatable({}, { __mode = "v" })

local function most_steps(subject, pattern, may_anchor)
  if #pattern > PATTERN_BYTES then fail("the pattern is longer than the limit of " .. PATTERN_BYTES .. " bytes") end
  local _, choices = string.gsub(pattern, "[*+?%-b%d]", "")
  local steps = (#subject + 2.0) ^ (choices + 1) * (#pattern + 1)
  if steps <= MOST_STEPS then return steps end
  local known = recent[1]
  if not known or known[1] ~= subject then
    known = { subject, [true] = {}, [false] = {} }
    recent[1] = known
  end
  local anchored = may_anchor and string.byte(pattern) == 94
  steps = known[anchored][pattern]
  if not steps then
    charge(50 + #pattern)
    steps = ask("pattern", "steps", anchored and string.sub(pattern, 2) or pattern, anchored, subject)
    known[anchored][pattern] = steps
    check_time()
  end
  return steps
end

local function start_of(name, subject, start)
  local at = calls.integer(start, 1)
  if not at then pure(name, string[name], "", "", start) end
  return at > 0 and at or at == 0 and 1 or math.max(#subject + at + 1, 1)
end

local function find_plain(subject, sought, start)
  if #subject * (#sought // 256 + 1) <= MOST_STEPS then
    if #subject > 2000 then check_time() end
    return string.find(subject, sought, start, true)
  end
  local at, head = start_of("find", subject, start), string.sub(sought, 1, 64)
  while true do
    check_time()
    at = string.find(subject, head, at, true)
    if not at then return nil end
    if string.sub(subject, at, at + #sought - 1) == sought then return at, at + #sought - 1 end
    at = at + 1
  end
end

local function searcher(name)
  local real = string[name]
  return function(subject, pattern, start, plain)
    if type(subject) ~= "string" then subject = as_text(name, 1, subject) end
    if type(pattern) ~= "string" then pattern = as_text(name, 2, pattern) end
    if #pattern > PATTERN_BYTES then calls.charge_bytes(16 * #pattern) end
    if name == "find" and (plain or not string.find(pattern, SPECIALS)) then
      return find_plain(subject, pattern, start)
    end
    local steps = most_steps(subject, pattern, true)
    if steps > MOST_STEPS then return need("matcher")[name](subject, pattern, start_of(name, subject, start)) end
    if steps > UNTIMED_STEPS then check_time() end
    return real(subject, pattern, start)
  end
end

patterns.find, patterns.match = searcher("find"), searcher("match")

function patterns.gmatch(subject, pattern, start)
  subject, pattern = as_text("gmatch", 1, subject), as_text("gmatch", 2, pattern)
  local steps = most_steps(subject, pattern, false)
  if steps > MOST_STEPS then return need("matcher").gmatch(subject, pattern, start_of("gmatch", subject, start)) end
  local advance = string.gmatch(subject, pattern, start)
  if steps <= UNTIMED_STEPS then return advance end
  -- The bound covers the whole pass, but asking again after the end would repeat the last search.
  local function noted(first, ...)
    if first ~= nil then return first, ... end
    advance = nil
    check_time()
  end
  check_time()
  return function()
    if advance then return noted(advance()) end
  end
end

function patterns.gsub(subject, pattern, replacement, most)
  subject, pattern = as_text("gsub", 1, subject), as_text("gsub", 2, pattern)
  local kind, steps = type(replacement), most_steps(subject, pattern, true)
  if kind == "number" then replacement, kind = tostring(replacement), "string" end
  if kind ~= "string" and kind ~= "table" and kind ~= "function" or not calls.integer(most, 0) then
    return pure("gsub", string.gsub, "", "", replacement, most)
  end
  if kind == "string" then
    steps = steps + (#subject + 1) * (#replacement // (string.find(replacement, "%", 1, true) and 2 or 64))
  elseif kind == "table" then
    local lookup = replacement
    replacement = setmetatable({}, { __index = function(_, key) return lookup[key] end })
  elseif getinfo(replacement, "S").what == "C" then
    local built_in = replacement
    replacement = function(...) return built_in(...) end
  end
  if steps > MOST_STEPS then return need("matcher").gsub(subject, pattern, replacement, calls.integer(most)) end
  if steps > UNTIMED_STEPS then check_time() end
  if kind == "string" then return pure("gsub", string.gsub, subject, pattern, replacement, most) end
  -- The result's buffer cannot collect garbage for itself, and a callback cannot be tried twice.
  if #subject > 512 and used_bytes() + 4 * #subject > MEMORY_BYTES then collectgarbage() end
  return string.gsub(subject, pattern, replacement, most)
end

return patterns
