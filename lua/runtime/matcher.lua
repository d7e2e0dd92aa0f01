-- Lua's pattern matching, written in Lua so that the hook can stop it. Python splits the pattern into items,
-- and Lua's own matcher is still used for single items, where it takes one pass at most.

local matcher = {}
local find, sub = string.find, string.sub
local MOST_CAPTURES <const> = 32

local parsed = setmetatable({}, { __mode = "v" })

local function items_of(pattern)
  local items = parsed[pattern]
  if items then return items end
  charge(50 + #pattern)
  items = ask("pattern", "items", pattern)
  local open, count, longest = {}, 0, 0
  for _, item in ipairs(items) do
    local kind, text, times = item[1], item[2], item[3]
    longest = math.max(longest, #text)
    if kind == "single" then
      if #text == 1 and text ~= "." and find(text, "%p") then text = "%" .. text end
      item.one, item.run = "^" .. text, "^" .. text .. "*"
      item.seek = (times == "" or times == "+") and text
    elseif kind == "open" or kind == "position" then
      count = count + 1
      item.capture = count
      if kind == "open" then open[#open + 1] = count end
      if count > MOST_CAPTURES then item[1], item[2] = "mistake", "too many captures" end
    elseif kind == "close" then
      item.capture = table.remove(open)
      if not item.capture then item[1], item[2] = "mistake", "invalid pattern capture" end
    elseif kind == "again" then
      item.capture = tonumber(text)
      local usable = item.capture >= 1 and item.capture <= count
      for _, unfinished in ipairs(open) do usable = usable and unfinished ~= item.capture end
      if not usable then item[1], item[2] = "mistake", "invalid capture index %" .. text .. " in pattern" end
    elseif kind == "malformed" then
      item[1], item[2] = "mistake", select(2, pcall(string.match, "", text))
    elseif kind ~= "end" then
      item[1], item.one = "whole", (kind == "balance" and "^%b" or "^%f") .. text
    end
  end
  -- What the next byte must match from each item on, where that is known: a search can skip straight to it.
  for index = #items - 1, 1, -1 do
    if items[index].capture and items[index][1] ~= "again" and items[index][1] ~= "mistake" then
      items[index].seek = items[index + 1].seek
    end
  end
  items.captures, items.unfinished, items.longest = count, open[1], longest
  parsed[pattern] = items
  return items
end

-- One pass of Lua's matcher, charged by how far it went.
local function scan(subject, pattern, at, reaches_end)
  local first, last = find(subject, pattern, at)
  local work = ((last or reaches_end and #subject or at) - at) * #pattern
  if work > 20000 then check_time() end
  return first, last
end

-- Where a match of the items from `index` on, starting at `at`, ends (one past its last byte).
local function match(subject, items, index, at, starts, ends)
  while true do
    local item = items[index]
    if not item then return at end
    local kind, times = item[1], item[3]
    index = index + 1
    if kind == "single" then
      if times == "" then
        if not find(subject, item.one, at) then return nil end
        at = at + 1
      elseif times == "?" then
        local finish = find(subject, item.one, at) and match(subject, items, index, at + 1, starts, ends)
        if finish then return finish end
      elseif times == "-" then
        local seek = item[2] == "." and items[index] and items[index].seek
        while true do
          if seek then at = scan(subject, seek, at, true) end
          if not at then return nil end
          local finish = match(subject, items, index, at, starts, ends)
          if finish or not find(subject, item.one, at) then return finish end
          at = at + 1
        end
      else
        local _, last = scan(subject, item.run, at)
        for after = last + 1, times == "+" and at + 1 or at, -1 do
          local finish = match(subject, items, index, after, starts, ends)
          if finish then return finish end
        end
        return nil
      end
    elseif kind == "open" or kind == "position" then
      starts[item.capture] = at
    elseif kind == "close" then
      ends[item.capture] = at - 1
    elseif kind == "end" then
      return at > #subject and at or nil
    elseif kind == "whole" then
      local _, last = scan(subject, item.one, at, true)
      if not last then return nil end
      at = last + 1
    elseif kind == "again" then
      local earlier = ends[item.capture] and sub(subject, starts[item.capture], ends[item.capture])
      if not earlier or sub(subject, at, at + #earlier - 1) ~= earlier then return nil end
      at = at + #earlier
    else
      fail(item[2])
    end
  end
end

-- The first match from `at` on that does not end at `previous`: its start, one past its end, and its captures.
local function search(subject, pattern, at, may_anchor, previous)
  local anchored = may_anchor and sub(pattern, 1, 1) == "^"
  local items, starts, ends = items_of(anchored and sub(pattern, 2) or pattern), {}, {}
  local seek = not anchored and items[1] and items[1].seek
  -- Even one pass is slow when a long set meets a long subject.
  if #subject * items.longest > 2e7 then fail("a set in the pattern is too long for a string of this size") end
  while at <= #subject + 1 do
    if seek then at = scan(subject, seek, at, true) end
    if not at then return nil end
    local finish = match(subject, items, 1, at, starts, ends)
    if finish and finish ~= previous then
      for index = 1, items.captures do
        if ends[index] then starts[index] = sub(subject, starts[index], ends[index]) end
      end
      starts.unfinished = items.unfinished
      return at, finish, starts
    end
    if anchored then return nil end
    at = at + 1
  end
end

local function captures_or(whole, captures)
  if captures.unfinished then fail("unfinished capture") end
  if captures[1] then return table.unpack(captures) end
  if whole then return whole end
end

function matcher.find(subject, pattern, start)
  local at, finish, captures = search(subject, pattern, start, true)
  if not at then return nil end
  return at, finish - 1, captures_or(nil, captures)
end

function matcher.match(subject, pattern, start)
  local at, finish, captures = search(subject, pattern, start, true)
  if not at then return nil end
  return captures_or(sub(subject, at, finish - 1), captures)
end

function matcher.gmatch(subject, pattern, start)
  local previous
  return function()
    local at, finish, captures = search(subject, pattern, previous or start, false, previous)
    if not at then return end
    previous = finish
    return captures_or(sub(subject, at, finish - 1), captures)
  end
end

local function replace(replacement, whole, captures)
  if type(replacement) ~= "string" then
    local value
    if type(replacement) == "function" then
      value = replacement(captures_or(whole, captures)) or whole
    else
      if captures.unfinished == 1 then fail("unfinished capture") end
      value = replacement[captures[1] or whole] or whole
    end
    if type(value) == "string" or type(value) == "number" then return value end
    fail("invalid replacement value (a " .. type(value) .. ")")
  end
  if #replacement > 256 then check_time() end
  return (string.gsub(replacement, "%%(.?)", function(code)
    if code == "%" or code == "0" then return code == "0" and whole or code end
    if not find(code, "%d") then fail("invalid use of '%' in replacement string") end
    local index = tonumber(code)
    if index == captures.unfinished then fail("unfinished capture") end
    return captures[index] or index == 1 and whole or fail("invalid capture index %" .. code .. " in replacement string")
  end))
end

function matcher.gsub(subject, pattern, replacement, most)
  local pieces, count, previous = {}, 0, nil
  while count < (most or math.maxinteger) do
    local at, finish, captures = search(subject, pattern, previous or 1, true, previous)
    if not at then break end
    pieces[2 * count + 1] = sub(subject, previous or 1, at - 1)
    pieces[2 * count + 2] = replace(replacement, sub(subject, at, finish - 1), captures)
    count, previous = count + 1, finish
    if sub(pattern, 1, 1) == "^" then break end
  end
  pieces[2 * count + 1] = sub(subject, previous or 1)
  return need("calls").pure("gsub", table.concat, pieces), count
end

return matcher
