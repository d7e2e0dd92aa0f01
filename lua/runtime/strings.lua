-- The string and utf8 functions whose work grows with their arguments, patterns apart.

local strings = {}
local calls = need("calls")
local pure, charge_bytes = calls.pure, calls.charge_bytes

local function length(value)
  return type(value) == "string" and #value or 0
end

local function made(text)
  charge_bytes(#text)
  if string.find(text, "\0", 1, true) then saw_zero_byte() end
  return text
end

-- Any argument may be a long string that is read as a number, so the lengths of a long list are charged first.
local function charge_list(...)
  local count = select("#", ...)
  if count <= 2 then return end
  local values, bytes = { ... }, 0
  for index = 1, count do
    if type(values[index]) == "string" then bytes = bytes + #values[index] end
  end
  charge_bytes(bytes)
end

local function charged_results(...)
  local count = select("#", ...)
  if count > 64 then
    charge(count // 4)
    check_time()
  end
  return ...
end

for _, name in ipairs { "lower", "upper", "reverse" } do
  strings[name] = function(text)
    charge_bytes(length(text))
    return pure(name, string[name], text)
  end
end

function strings.rep(text, count, separator)
  local times = calls.integer(count)
  if times and times > 0 then
    if text == "" and (separator == nil or separator == "") then return "" end
    if times * (length(text) + length(separator) + 0.0) > MEMORY_BYTES or times > MEMORY_BYTES then stop("memory") end
    charge(times // 64)
  end
  local repeated = pure("rep", string.rep, text, count, separator)
  charge_bytes(#repeated)
  return repeated
end

function strings.byte(text, first, last)
  if last == nil then return string.byte(text, first) end
  return charged_results(string.byte(text, first, last))
end

-- Objects are turned into text here, so that no address shows and the real function calls no script code.
function strings.format(form, ...)
  local values, place = table.pack(...), 0
  local plain = type(form) ~= "string" or not string.find(form, "%%[-%d]?%d?%d?p")
  for index = 1, values.n do
    local kind = type(values[index])
    if kind == "string" then
      if #values[index] > 64 then charge_bytes(4 * #values[index]) end
    elseif kind ~= "number" then
      plain = false
    end
  end
  -- A wide %f of a huge float takes some 20 microseconds.
  if values.n > 16 then charge(100 * values.n) end
  if not plain and type(form) == "string" then
    charge_bytes(4 * #form)
    form = string.gsub(form, "(%%[-+ #%d.]*)(.?)", function(flags, letter)
      if letter == "%" then return end
      place = place + 1
      if place > values.n then return end
      if letter == "s" then values[place] = need("text").tostring(values[place]) end
      if letter ~= "p" then return end
      values[place] = need("text").address(values[place])
      return flags .. "s"
    end)
  end
  return made(pure("format", string.format, form, table.unpack(values, 1, values.n)))
end

function strings.pack(...)
  charge(length((...)))
  charge_list(...)
  return made(pure("pack", string.pack, ...))
end

function strings.packsize(form)
  charge(length(form))
  return pure("packsize", string.packsize, form)
end

function strings.unpack(form, data, at)
  charge(length(form))
  if length(data) > 8192 then check_time() end
  return pure("unpack", string.unpack, form, data, at)
end

local function char_of(library)
  return function(...)
    charge_list(...)
    return made(pure("char", library.char, ...))
  end
end

strings.char = char_of(string)

local unicode = { char = char_of(utf8) }

for _, name in ipairs { "codepoint", "len", "offset" } do
  unicode[name] = function(text, ...)
    if length(text) > 8192 then check_time() end
    return charged_results(pure(name, utf8[name], text, ...))
  end
end

function unicode.codes(text, lax)
  local step, subject, start = pure("codes", utf8.codes, text, lax)
  return function(state, at)
    if length(state) > 8192 then check_time() end
    return step(state, at)
  end, subject, start
end

strings.utf8 = setmetatable(unicode, {
  __index = function(_, name) return name == "charpattern" and made(utf8.charpattern) or nil end,
})

return strings
