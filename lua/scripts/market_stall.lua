-- A stall. It sells through offers, so a buyer need only say yes, and never has to trust it.

-- What each thing costs. Add a line, stock the goods, and the stall asks buyers which they want.
local PRICES = {
  apple = 1,
}
-- Anybody can make things called coins, so the issuer matters.
local MONEY, ISSUER = "coin", "world"
local MOST_CHOICES = 15
-- Nobody tends a stall of the world's, so it sends for more below this many, and keeps no more than this in its till.
local FEWEST, TILL = 100, 500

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

-- Another machine names its own terms.
events.on("offer", function(_, terms)
  local price = PRICES[terms.take]
  local is_money = terms.give == MONEY and terms.giveIssuer == ISSUER
  if price and is_money and terms.giveQuantity >= price * terms.takeQuantity then world.accept() end
end)

local function tend()
  local _, counts = stock()
  for name in pairs(PRICES) do
    if (counts[name] or 0) < FEWEST then world.restock(name) end
  end
  local takings = 0
  for _, item in ipairs(world.inventory()) do
    if item.name == MONEY then takings = takings + item.quantity end
  end
  if takings > TILL then world.consume(MONEY, takings - TILL) end
end

if world.self().owner == "world" then events.on("items", tend) end
events.on("items", show_stock)
show_stock()
