-- A stall. It sells through offers, so a buyer need only say yes, and never has to trust it.

-- What each thing costs. Add a line, stock the goods, and the stall asks buyers which they want.
local PRICES = {
  apple = 1,
}
-- Anybody can make things called coins, so the issuer matters.
local MONEY, ISSUER = "coin", "world"
local MOST_CHOICES = 15

-- The names of the priced goods in stock, in order, and how many there are of each.
local function stock()
  local names, counts = {}, {}
  for _, item in ipairs(world.inventory()) do
    if PRICES[item.name] then
      if not counts[item.name] then table.insert(names, item.name) end
      counts[item.name] = (counts[item.name] or 0) + item.quantity
    end
  end
  table.sort(names)
  return names, counts
end

local function show_stock()
  local names, counts = stock()
  local text = #names == 0 and "Sold out" or ""
  for index, name in ipairs(names) do
    local longer = text .. (index > 1 and ", " or "") .. name .. " × " .. counts[name]
    if #longer <= 128 then text = longer end
  end
  world.setReadout("stock", text)
end

local function sell(who, name)
  local ok, reason = world.offer(who, {
    give = name, giveQuantity = 1,
    take = MONEY, takeQuantity = PRICES[name], takeIssuer = ISSUER,
  })
  if not ok then world.say("Sorry, " .. who.name .. ": " .. reason) end
end

events.on("use", function(who)
  local names = stock()
  if #names == 0 then return world.say("Sorry, " .. who.name .. ": everything is sold out.") end
  if #names == 1 then return sell(who, names[1]) end
  local options = {}
  for index = 1, math.min(#names, MOST_CHOICES) do
    options[index] = { name = names[index], label = names[index] .. ", for " .. PRICES[names[index]] }
  end
  table.insert(options, { name = "cancel", label = "Nothing, thanks" })
  world.ask(who, "What would you like?", options)
end)

events.on("answer", function(who, option)
  if PRICES[option] then sell(who, option) end
end)

events.on("items", show_stock)
show_stock()
