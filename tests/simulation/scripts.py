"""Small Lua programs, put together at random. Each use or message starts a short run of timed deeds."""

PRELUDE = """
local function any(list) return list[math.random(math.max(#list, 1))] end
local function near() return any(world.scan() or {}) or world.self() end
local function about(metres) return (math.random() * 2 - 1) * metres end
local function goods(of) return (any(world.inventory(of) or {}) or { name = "ore" }).name end
local here = world.position
"""
ANYBODYS = [
    "world.move(here().x + about(6), here().y, here().z + about(6))",
    "world.move(here().x + about(6), here().y, here().z + about(6), near())",
    "world.navigate(here().x + about(9), here().y, here().z + about(9))",
    "world.teleport(here().x + about(5), here().y + 3, here().z + about(5), any({ near(), world.self() }))",
    "world.throw(about(6), 4, about(6), any({ near(), world.self() }))",
    "world.stop(any({ near(), world.self() }))",
    "world.fell(near())",
    "world.transfer({ item = goods(), to = near() })",
    "local it = near() world.transfer({ item = goods(it), from = it })",
    "local it = near() world.exchange({ b = it, give = goods(), take = goods(it) })",
    "world.setPart('gate', { solid = math.random(2) == 1 }, any({ near(), world.self() }))",
    "world.setPart('gate', { axis = 'x', slideTo = about(2), slideRate = 2 })",
    "world.setPart('gate', { turnTo = about(90), turnRate = 120 })",
    "world.setReadout('count', store.left, any({ near(), world.self() }))",
    "fs.append('/diary.txt', '.')",
    "world.say('tick')",
    "world.sleep(math.random())",
    "if math.random(3) == 1 then error('jammed') end",
    "if math.random(9) == 1 then while true do end end",
]
MACHINES = [
    "world.send(near(), { n = 1 })",
    "world.move(here().x, here().y + about(3), here().z) for _, r in ipairs(world.riders()) do world.carry(r) end",
    "world.move(here().x + 5, 0, here().z + about(5)) for _, r in ipairs(world.riders()) do world.carry(r) end",
    "if store.who then world.ask(store.who, 'Again?', { 'yes', 'no' }) end",
    "if store.who then world.offer(store.who, { give = goods(), take = 'coin' }) end",
]
BRAINS = [
    "agent.build(any({ 'Crate', 'Ball', 'Street Lamp' }), here().x + about(4), here().z + about(4))",
    "agent.act('demolish_entity', { entity = near() })",
    "agent.act('use_entity', { entity = near() })",
    "agent.act('claim_land', { chunks = { agent.land(here().x, here().z).chunk } })",
    "agent.act('take_body')",
]
FERRY = f"""{PRELUDE}
events.on("use", function()
  local at = here()
  if math.random(2) == 1 then world.move(at.x, at.y + 1 + about(3), at.z)
  else world.move(at.x + about(8), at.y, at.z + about(8)) end
  for _, rider in ipairs(world.riders()) do world.carry(rider) end
end)"""


def _program(rng, deeds, handlers):
    deed = "\n".join(f"  do {each} end" for each in rng.sample(deeds, rng.randint(1, 4)))
    return f"""{PRELUDE}
local function deed()
  store.left = (store.left or 3) - 1
  if store.left > 0 then world.after({rng.choice([0, 0.3, 2, 7])}, "deed") end
{deed}
end
events.on("timer", deed)
{handlers}"""


def machine_script(rng):
    sensing = "events.on('enter', function(it) store.seen = it.id end)" * (rng.random() < 0.3)
    return _program(
        rng,
        ANYBODYS + MACHINES * 2,
        f"""
events.on("use", function(who) store.who, store.left = who, 3 deed() end)
events.on("answer", deed)
events.on("message", function() store.heard = (store.heard or 0) + 1 end)
if not store.left then world.after(1, "deed") end
{sensing}""",
    )


def brain_script(rng):
    return _program(
        rng,
        ANYBODYS + BRAINS * 3,
        """
events.on("think", function() if not store.left then deed() end end)
events.on("chat", function(who) if not who.agent then store.left = 3 deed() end end)
events.on("prompt", function(it) agent.act("answer_prompt", { prompt = it, option = "yes" }) end)""",
    )
