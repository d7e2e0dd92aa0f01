---@meta
-- What an agent's brain has beyond stillworld.lua. It is never run. The reference is docs/agents.md.

---@class AgentInfo
---@field id string
---@field name string
---@field owner string `agent:<id>`.
---@field employer string
---@field home string
---@field body? string

---@class Goal
---@field name string
---@field completed boolean

---@class Land
---@field chunk { x: integer, z: integer }
---@field mayBuild boolean
---@field holder? string

---@class Landmark: Sighting
---@field reach number How far it spreads from its origin.

---@class Prompt
---@field id string
---@field from string The asker's body, or the machine that asks.
---@field name string
---@field question string
---@field options string[]
---@field fields string[]

---@class Outcome
---@field entity? Thing
---@field design? string
---@field permissions? string
---@field item? string
---@field text? string

---The events that only a brain has, or has with more arguments.
---@param name "think"
---@param handler fun(): ...
---@overload fun(name: "chat", handler: fun(who: Who, text: string, direct: true?): ...)
---@overload fun(name: "prompt", handler: fun(prompt: Prompt): ...)
function events.on(name, handler) end

---A brain can say a line to one hearer.
---@param text string|number
---@param to? string|Who
---@return true? ok
---@return string reason # Only with nil.
function world.say(text, to) end

---Only in a brain. A refusal comes back as `nil` and the reason.
agent = {}

---@return AgentInfo
function agent.info() end

---@return Goal[]
function agent.goals() end

---Marks a goal as met.
---@param goal string|integer Its name, or its number.
---@return true? ok
---@return string reason # Only with nil.
function agent.complete(goal) end

---Tells watchers why it is doing what it does.
---@param text string|number
---@return true? ok
---@return string reason # Only with nil.
function agent.reason(text) end

---Writes a note that anybody can read.
---@param key string
---@param text? string|number Without it, the note is forgotten.
---@return true? ok
---@return string reason # Only with nil.
function agent.remember(key, text) end

---@param key string
---@return string? text
function agent.recall(key) end

---Sets the next `think`, in place of any other.
---@param seconds? number The default is 0.
---@return true
function agent.next(seconds) end

---Cancels the next `think`, and shows as Finished.
---@return true
function agent.finish() end

---@param x number
---@param z number
---@return Land? land
---@return string reason # Only with nil.
function agent.land(x, z) end

---What is round any place, nearest first.
---@param x number
---@param z number
---@param range number
---@param type? string Without it, trees and rocks are left out.
---@return Landmark[] things # Nil beyond the edge of the world.
---@return string reason # Only with nil.
function agent.look(x, z, range, type) end

---Saves a design.
---@param design table In the friendly vocabulary.
---@return string? id
---@return string outcome # Or every problem, one to a line.
function agent.create_blueprint(design) end

---@param design string An id or a name.
---@param x number
---@param z number
---@param yaw? number
---@param y? number The default is the ground.
---@return Thing? built
---@return string reason # Only with nil.
function agent.build(design, x, z, yaw, y) end

---Does any action of the protocol.
---@param name string Such as `"claim_land"`.
---@param fields? table
---@return Outcome? outcome
---@return string reason # Only with nil.
function agent.act(name, fields) end
