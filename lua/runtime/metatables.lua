-- Metatables. An object gets a private copy of the script's metatable, so __gc and __mode never reach the
-- collector. The script's own table (a "class" here) is watched, so that metamethods added later reach the copy.

local metatables = {}

local EVENTS = {}
for name in string.gmatch(
  "index newindex call close tostring name metatable pairs len eq lt le concat unm add sub mul div mod pow idiv "
    .. "band bor bxor shl shr bnot gc mode", "%S+") do
  EVENTS["__" .. name] = true
end

-- By class: its copy for ordinary objects, and its copy for objects that are classes themselves.
-- Both sides are weak, since weak keys alone would let a script build the chains that stall the collector.
local for_objects, for_classes = setmetatable({}, { __mode = "kv" }), setmetatable({}, { __mode = "kv" })
local CLASS = {}
local on_new_key

local function private(event, method)
  if method == nil then return nil end
  if event == "__gc" or event == "__mode" then fail(event .. " is not available in a metatable") end
  if event == "__close" then
    return function(...)
      if stopped then return end
      screen((select(2, ...)))
      return method(...)
    end
  end
  -- A C function could be called any number of times by one instruction, with nothing counted.
  if type(method) == "function" and event ~= "__metatable" and getinfo(method, "S").what == "C" then
    return function(...) return method(...) end
  end
  return method
end

local function update(class, event)
  local method = private(event, rawget(class, event))
  local plain, watching = for_objects[class], for_classes[class]
  if plain then plain[event] = method end
  if watching and event ~= "__newindex" then watching[event] = method end
end

local function is_class(object)
  return for_objects[object] or for_classes[object]
end

local function class_of(object)
  local copy = metatable_of(object)
  return copy and copy[CLASS]
end

local function set_raw(object, key, value)
  if EVENTS[key] and is_class(object) then
    private(key, value)
    rawset(object, key, value)
    update(object, key)
    return object
  end
  return rawset(object, key, value)
end

function on_new_key(class, key, value)
  local parent = class_of(class)
  local handler = parent and rawget(parent, "__newindex")
  if handler == nil then
    set_raw(class, key, value)
  elseif type(handler) == "function" then
    handler(class, key, value)
  else
    handler[key] = value
  end
end

local watch_only = { __newindex = on_new_key }

local function copy_of(class, copies)
  local copy = copies[class]
  if copy then
    -- Replacing a field calls no metamethod, so this is the first chance to notice.
    for event, method in next, copy do
      if event ~= CLASS and not rawequal(method, rawget(class, event)) then update(class, event) end
    end
    return copy
  end
  copy = { [CLASS] = class }
  local few = 0
  for key in next, class do
    few = few + 1
    if few > 30 then break end
  end
  for event in next, few > 30 and EVENTS or class do
    if EVENTS[event] then copy[event] = private(event, rawget(class, event)) end
  end
  if copies == for_classes then copy.__newindex = on_new_key end
  copies[class] = copy
  if metatable_of(class) == unfilled then need("listing").fill(class) end
  local current = metatable_of(class)
  if not current then
    set_metatable(class, watch_only)
  elseif current.__newindex ~= on_new_key then
    set_metatable(class, copy_of(current[CLASS], for_classes))
  end
  return copy
end

function metatables.setmetatable(object, ...)
  local class = ...
  if type(object) ~= "table" then
    fail("bad argument #1 to 'setmetatable' (table expected, got " .. type(object) .. ")")
  end
  if type(class) ~= "table" and (class ~= nil or select("#", ...) == 0) then
    fail("bad argument #2 to 'setmetatable' (nil or table expected, got " .. type(class) .. ")")
  end
  local current = metatable_of(object)
  if current then
    if current.__metatable ~= nil then fail("cannot change a protected metatable") end
    if current == unfilled then need("listing").fill(object) end
  end
  if rawequal(object, class) or for_objects[object] or for_classes[object] then
    return set_metatable(object, class and copy_of(class, for_classes) or watch_only)
  end
  return set_metatable(object, class and copy_of(class, for_objects))
end

local of_strings = { __index = metatable_of("").__index }

function metatables.getmetatable(object)
  if type(object) == "string" then return of_strings end
  local class = class_of(object)
  if not class then return nil end
  local stand_in = rawget(class, "__metatable")
  if stand_in == nil then return class end
  return stand_in
end

function metatables.rawset(object, key, ...)
  if type(object) ~= "table" or select("#", ...) == 0 then return _G.rawset(object, key, ...) end
  return set_raw(object, key, (...))
end

return metatables
