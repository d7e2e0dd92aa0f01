---@meta
-- Stillworld's Lua API, for the Lua language server. It is never run. The reference is docs/lua-api.md.

---@class Place
---@field x number Metres east.
---@field y number Metres up.
---@field z number Metres north.

---@class Position: Place
---@field yaw number Degrees clockwise from north.
---@field moving boolean
---@field aboard? string The id of what it rides or sits on.
---@field speed? number Metres a second, for a moving vehicle or its rider.

---A person.
---@class Who
---@field owner string Such as `player:<uuid>`.
---@field name string Their login name.
---@field body? string Their body's id.
---@field agent? true Only on an agent.

---@class Thing: Place
---@field id string
---@field type string
---@field owner string
---@field name string Its design's name, or for somebody's body, their login name.
---@field body? string Only on somebody's body, which is their `Who` as well.
---@field agent? true Only on an agent's body.
---@field growing? true Only on a tree that is not yet mature.

---@class Sighting: Thing
---@field distance number

---@class Piece: Thing
---@field tag? string
---@field included boolean Whether this machine commands it.

---@class Exit
---@field name string
---@field building string
---@field position Place
---@field bearing string A point of the compass, `"up"` or `"down"`.
---@field to? string The room beyond. Nil is outside.
---@field toTitle string
---@field description? string
---@field door? "open"|"shut"
---@field doorEntity? string
---@field doorFeature? string
---@field restricted boolean The room beyond has a condition.

---@class Whereabouts
---@field position Place
---@field title string The room's, or `"outside"`.
---@field room? string
---@field building? string
---@field buildingName? string
---@field description? string
---@field exits Exit[]
---@field placements { name: string, title: string, position: Place }[]
---@field occupants { id: string, name: string, type: string, position: Place, distanceMeters: number, isPerson: boolean, verb?: string }[]
---@field rooms { name: string, title: string, building: string }[]
---@field nearby { id: string, name: string, distanceMeters: number, bearing: string, entrances: Exit[] }[]
---@field features table[]
---@field onItsWay boolean
---@field stoppedBy? string

---@class Stack
---@field id string
---@field name string
---@field quantity integer
---@field issuer string
---@field description? string
---@field properties? table<string, string|number|boolean>
---@field home? string The building that can recall it.

---@class LyingStack: Stack
---@field room? string Nil while it is unplaced.
---@field placement? string
---@field guarded? boolean

---An id, a thing, or a person for their body.
---@alias Entity string|Thing|Who

---An owner, a person, or a thing.
---@alias Party string|Who|Thing

---@alias Permission "Inspect"|"Use"|"Handle"|"Control"|"Program"|"Modify"|"Build"|"Destroy"|"Teleport"

---@class PartChange
---@field solid? boolean
---@field visible? boolean
---@field colour? string `#rgb`, `#rrggbb` or `#rrggbbaa`.
---@field axis? "x"|"y"|"z" The default is `"y"`.
---@field turn? number An angle to take at once.
---@field turnTo? number An angle to swing to.
---@field turnRate? number Degrees a second. Without `turnTo`, it spins.
---@field slide? number An offset to take at once.
---@field slideTo? number An offset to glide to.
---@field slideRate? number Metres a second.

---@class ReadoutChange
---@field kind? "text"|"bar"
---@field source? "given"|"energy"|"growth"
---@field label? string
---@field text? string|number
---@field colour? string
---@field value? number
---@field ratePerSecond? number
---@field limit? number Where `ratePerSecond` stops acting.
---@field maximum? number The value that fills a bar.
---@field order? integer
---@field clear? boolean Forgets the old reading first.

---@class Feature
---@field name string
---@field title string
---@field description? string
---@field room? string
---@field verb? string
---@field traits table<string, true>
---@field properties table<string, string|number|boolean>
---@field enabled boolean
---@field visible boolean
---@field inUse boolean Whether its `WhenUsed` changes stand.

---@class FeatureChange
---@field title? string
---@field description? string
---@field traits? table<string, boolean> True gives one, and false takes it away.
---@field properties? table<string, string|number|boolean>
---@field enabled? boolean
---@field visible? boolean
---@field inUse? boolean Makes its `WhenUsed` changes, or undoes them.
---@field reset? boolean Forgets the old overrides first.

---@class Option
---@field name string|number What `answer` is given, as a string.
---@field label? string|number

---@class Field
---@field name string
---@field label? string
---@field kind? "Text"|"Integer"|"Permissions"
---@field placeholder? string|number
---@field value? string|number

---@class TransferTerms
---@field item string A name, or a stack's id.
---@field from? Entity The default is the machine.
---@field to? Entity The default is the machine.
---@field quantity? integer The default is 1.
---@field issuer? string
---@field fromInventory? string
---@field toInventory? string

---@class OfferTerms
---@field a? Entity What `give` leaves. The default is the machine.
---@field b? Entity What `take` leaves. The default is their body.
---@field give string
---@field giveQuantity? integer The default is 1.
---@field giveIssuer? string
---@field take? string Without it, the offer is a gift.
---@field takeQuantity? integer The default is 1.
---@field takeIssuer? string `"world"` for real coins.

---As the offerer put them: `give` is what would come, and `take` what would go.
---@class OfferedTerms
---@field a string The id of what `give` would leave.
---@field give string
---@field giveQuantity integer
---@field giveIssuer string
---@field take? string Absent from a gift.
---@field takeQuantity? integer
---@field takeIssuer? string
---@field expires number By the world's clock.

---@class ExchangeTerms: OfferTerms
---@field b Entity
---@field take string

---@class Crossing
---@field kind "entered"|"left"|"refused"
---@field building string
---@field room string
---@field title string
---@field text? string The room's words.
---@field relocated boolean

---Plain data, saved with each event and shared by the machine's processes. Only those with Program can read it.
---@type table<string|integer, any>
store = {}

events = {}

---Adds a handler.
---@param name "use"
---@param handler fun(who: Who, feature: string?): ...
---@overload fun(name: "answer", handler: fun(who: Who, option: string, values: table<string, string>): ...)
---@overload fun(name: "arrived", handler: fun(place: Place, reached: boolean, reason: string?): ...)
---@overload fun(name: "landed", handler: fun(place: Place): ...)
---@overload fun(name: "timer", handler: fun(name: string): ...)
---@overload fun(name: "chat", handler: fun(who: Who, text: string): ...)
---@overload fun(name: "message", handler: fun(from: Thing, message: any): ...)
---@overload fun(name: "items", handler: fun(): ...)
---@overload fun(name: "offer", handler: fun(from: Thing, terms: OfferedTerms): ...)
---@overload fun(name: "battery", handler: fun(share: number): ...)
---@overload fun(name: "enter", handler: fun(thing: Thing): ...)
---@overload fun(name: "leave", handler: fun(thing: Thing): ...)
---@overload fun(name: "moved", handler: fun(thing: Thing): ...)
---@overload fun(name: "broken", handler: fun(who: Who, zone: string?): ...)
---@overload fun(name: "knocked", handler: fun(who: Who): ...)
---@overload fun(name: "repaired", handler: fun(zone: string?): ...)
---@overload fun(name: "admit", handler: fun(thing: Thing, room: string): ...)
---@overload fun(name: "entered", handler: fun(thing: Thing, room: string, relocated: boolean): ...)
---@overload fun(name: "left", handler: fun(thing: Thing, room: string, relocated: boolean): ...)
---@overload fun(name: "refused", handler: fun(thing: Thing, room: string): ...)
---@overload fun(name: "threshold", handler: fun(crossing: Crossing): ...)
---@overload fun(name: "taken", handler: fun(who: Who|Thing, stack: LyingStack): ...)
---@overload fun(name: "dropped", handler: fun(who: Who|Thing, stack: LyingStack): ...)
function events.on(name, handler) end

---A refusal comes back as `nil` and the reason.
world = {}

---The world's clock.
---@return number seconds
function world.time() end

---The machine.
---@return Thing
function world.self() end

---Where a thing is now. It is nil, with the reason, only for another thing that is not there.
---@param entity Entity
---@return Position? position
---@return string reason # Only with nil.
---@overload fun(): Position
function world.position(entity) end

---The terrain's height at a place, whatever is built on it.
---@param x number
---@param z number
---@return number? y
---@return string reason # Only with nil.
function world.ground(x, z) end

---Needs `energy`.
---@return number? share # From 0 to 1.
---@return number|string wattHours # Or the reason.
function world.battery() end

---Whether they have a permission on the machine; for Build and Teleport, on the ground under it.
---@param who Party
---@param permission Permission
---@return boolean
function world.may(who, permission) end

---What is in range, nearest first. Needs `sensor`.
---@param type? string An entity type, such as `"tree"`.
---@param range? number At most the sensor's.
---@return Sighting[] things # Nil without a sensor.
---@return string reason # Only with nil.
function world.scan(type, range) end

---Sets how near things come to raise `enter`. `world.scan` still sees as far as the design says.
---@param range? number From 1 m to the design's, which is the default.
---@return true? ok
---@return string reason # Only with nil.
function world.senseWithin(range) end

---The other pieces of its composite.
---@return Piece[]
function world.pieces() end

---The bodies that stood or rode on it when this event began, and those in its seats.
---@return Thing[]
function world.riders() end

---Starts a walk. A thing with no `physics` that is already at `x`, `z` goes straight up or down to `y`.
---@param x number
---@param y number
---@param z number
---@param entity? Entity The default is the machine.
---@param run? boolean Goes at a run.
---@return true? ok
---@return string reason # Only with nil.
function world.move(x, y, z, entity, run) end

---Finds a way round walls, through doorways and up stairs, and walks it. A long search fails later, through `arrived`.
---@param x number
---@param y number Picks the storey.
---@param z number
---@param entity? Entity The default is the machine.
---@param run? boolean Goes at a run.
---@return true? ok
---@return string reason # Only with nil.
function world.navigate(x, y, z, entity, run) end

---Says what room a thing is in, with its exits and who and what is there. Outdoors, it gives the buildings nearby.
---@param entity? Entity The default is the machine.
---@return Whereabouts? place
---@return string reason # Only with nil.
function world.describePlace(entity) end

---Walks to a room, opening the doors that the walker may use. `arrived` follows.
---@param room string A name, a title or `"outside"`.
---@param building? Entity The default is the one that the walker is in, and then the nearest.
---@param entity? Entity The default is the machine.
---@param run? boolean Goes at a run.
---@return true? ok
---@return string reason # Only with nil.
function world.goToRoom(room, building, entity, run) end

---As `world.goToRoom`, to the far side of an exit.
---@param exit string
---@param building? Entity
---@param entity? Entity
---@param run? boolean
---@return true? ok
---@return string reason # Only with nil.
function world.takeExit(exit, building, entity, run) end

---Lets somebody into one of its rooms, once, within the next 5 s.
---@param who Entity
---@param room string
---@return true? ok
---@return string reason # Only with nil.
function world.admit(who, room) end

---Keeps somebody out of one of its rooms for the next 5 s.
---@param who Entity
---@param room string
---@param words? string In place of the room's.
---@return true? ok
---@return string reason # Only with nil.
function world.refuse(who, room, words) end

---Puts a guest in one of its rooms, or `"outside"`, whatever the room's condition.
---@param who Entity
---@param room string
---@return true? ok
---@return string reason # Only with nil.
function world.relocate(who, room) end

---Takes along somebody who stands on it, on the journey that this event starts.
---@param who Entity
---@return true? ok
---@return string reason # Only with nil.
function world.carry(who) end

---Ends a journey on the spot, or brakes a vehicle.
---@param entity? Entity The default is the machine.
---@return true? ok
---@return string reason # Only with nil.
function world.stop(entity) end

---Puts it on the surface there. `y` picks the storey.
---@param x number
---@param y number
---@param z number
---@param entity? Entity The default is the machine.
---@return true? ok
---@return string reason # Only with nil.
function world.teleport(x, y, z, entity) end

---Throws a thing with weight, in metres a second.
---@param east number
---@param up number
---@param north number
---@param entity? Entity The default is the machine.
---@return true? ok
---@return string reason # Only with nil.
function world.throw(east, up, north, entity) end

---Lets go of a thing with weight at a place within the machine, or up to 3 m over it.
---@param x number
---@param y number
---@param z number
---@param entity Entity
---@return true? ok
---@return string reason # Only with nil.
function world.place(x, y, z, entity) end

---Gets aboard a ride or a seat that is within reach.
---@param entity Entity
---@param seat? string One of its `seats`. The default is the driver's, or the nearest that is free.
---@return true? ok
---@return string reason # Only with nil.
function world.board(entity, seat) end

---Gets off a ride or a seat.
---@param entity? Entity The default is the machine.
---@return true? ok
---@return string reason # Only with nil.
function world.leave(entity) end

---Sets a vehicle's controls, each from -1 to 1. They stay so until they are next set.
---@param throttle? number Below 0 it brakes, and then reverses.
---@param steer? number Above 0 it turns right.
---@param climb? number Above 0 a plane climbs.
---@param entity? Entity The default is the vehicle that the machine is, or drives.
---@return true? ok
---@return string reason # Only with nil.
function world.steer(throttle, steer, climb, entity) end

---Gives a car a burst of speed.
---@param entity? Entity The default is the vehicle that the machine is, or drives.
---@return true? ok
---@return string reason # Only with nil.
function world.boost(entity) end

---Jumps. A bicycle, a skateboard or a scooter hops.
---@param entity? Entity The default is the machine.
---@return true? ok
---@return string reason # Only with nil.
function world.jump(entity) end

---@class RouteStop
---@field x number The world's own.
---@field z number
---@field wait? number Seconds.

---@class Route
---@field points RouteStop[] 2 to 64, joined by straight lines.
---@field speed? number Metres a second. The default is its walking speed.
---@field altitude? number Metres above the ground. With none, it walks.
---@field mode? "loop"|"shuttle"
---@field offset? number Metres along the route at which it joins.

---Goes to a route and follows it, at no cost, until it is sent anywhere else.
---@param route? Route With none, it stops and has no route.
---@param entity? Entity
---@return true? ok
---@return string reason # Only with nil.
function world.follow(route, entity) end

---Goes back to the nearest place on the route that it has left, and follows it again.
---@param entity? Entity
---@return true? ok
---@return string reason # Only with nil.
function world.resume(entity) end

---One feature, as it now is.
---@param name string
---@param entity? Entity The default is the machine.
---@return Feature feature # Nil if there is no such feature.
---@return string reason # Only with nil.
function world.feature(name, entity) end

---All of a thing's features. Hidden ones need Modify.
---@param entity? Entity The default is the machine.
---@return Feature[] features # Nil if there is no such thing.
---@return string reason # Only with nil.
function world.features(entity) end

---Overrides a feature. Needs Modify.
---@param name string
---@param change FeatureChange
---@param entity? Entity The default is the machine.
---@return true? ok
---@return string reason # Only with nil.
function world.setFeature(name, change, entity) end

---What is broken or knocked over. `broken` speaks of the whole thing.
---@param entity? Entity The default is the machine.
---@return { broken: boolean, knocked: boolean, zones: string[] }? damage
---@return string reason # Only with nil.
function world.damage(entity) end

---Breaks a thing, or knocks over one that is only `knockable`.
---@param entity? Entity The default is the machine.
---@param zone? string The default is all that can break.
---@return true? ok
---@return string reason # Only with nil.
function world.smash(entity, zone) end

---Mends a thing, or stands it up.
---@param entity? Entity The default is the machine.
---@param zone? string The default is all of it.
---@return true? ok
---@return string reason # Only with nil.
function world.repair(entity, zone) end

---Takes away a tree or a rock.
---@param entity Entity
---@return true? ok
---@return string reason # Only with nil.
function world.fell(entity) end

---Turns, slides, hides or recolours a part.
---@param part string
---@param change PartChange
---@param entity? Entity The default is the machine.
---@return true? ok
---@return string reason # Only with nil.
function world.setPart(part, change, entity) end

---Changes a reading. A string or a number is its text, and nil takes it down.
---@param key string
---@param change? ReadoutChange|string|number
---@param entity? Entity The default is the machine.
---@return true? ok
---@return string reason # Only with nil.
function world.setReadout(key, change, entity) end

---Says a line to the people within 64 m.
---@param text string|number
---@return true? ok
---@return string reason # Only with nil.
function world.say(text) end

---Prompts somebody who has used or answered it in the last 2 minutes. The reply is an `answer` event.
---@param who Party
---@param question string
---@param options? (string|number|Option)[] The default is one, `"OK"`.
---@param fields? (string|Field)[]
---@return true? ok
---@return string reason # Only with nil.
function world.ask(who, question, options, fields) end

---Raises `message` on another machine.
---@param entity Entity
---@param message? any Plain data.
---@return true? ok
---@return string reason # Only with nil.
function world.send(entity, message) end

---The stacks in the main inventory, or in a named one.
---@param entity? Entity The default is the machine.
---@param name? string
---@return Stack[] stacks # Nil if there is no such inventory.
---@return string reason # Only with nil.
function world.inventory(entity, name) end

---Whether a thing or a person has such goods, in any inventory.
---@param entity Entity
---@param item string
---@param issuer? string An owner, or "anybody". The default is the machine's owner.
---@return boolean? holds
---@return string reason # Only with nil.
function world.holds(entity, item, issuer) end

---Moves goods. Needs Handle on both ends.
---@param terms TransferTerms
---@return true? ok
---@return string reason # Only with nil.
function world.transfer(terms) end

---Swaps goods. Needs Handle on both ends.
---@param terms ExchangeTerms
---@return true? ok
---@return string reason # Only with nil.
function world.exchange(terms) end

---Offers a trade or a gift to somebody whom it may prompt.
---@param who Party
---@param terms OfferTerms
---@return true? ok
---@return string reason # Only with nil.
function world.offer(who, terms) end

---Makes the trade of the `offer` event that is being handled.
---@return true? ok
---@return string reason # Only with nil.
function world.accept() end

---Uses up goods in the main inventory, for good.
---@param item string A name, or a stack's id.
---@param quantity? integer The default is 1.
---@param issuer? string
---@return true? ok
---@return string reason # Only with nil.
function world.consume(item, quantity, issuer) end

---Brings goods in the main inventory back up to the design's stock, with the owner as issuer.
---@param item string
---@return integer? added
---@return string reason # Only with nil.
function world.restock(item) end

---The stacks that lie in a building's rooms, or are unplaced there.
---@param building? Entity
---@return LyingStack[]
function world.lying(building) end

---Takes a stack that lies in the room that this is in.
---@param item string A name, or a stack's id.
---@param quantity? integer
---@param building? Entity
---@return string? id
---@return string reason # Only with nil.
function world.pickUp(item, quantity, building) end

---Lays a stack in the room that this is in, by default at the nearest placement.
---@param item string
---@param placement? string
---@param quantity? integer
---@return string? id
---@return string reason # Only with nil.
function world.putDown(item, placement, quantity) end

---Moves a stack within a building. With no room it becomes unplaced.
---@param item string
---@param room? string
---@param placement? string
---@param building? Entity
---@return true? ok
---@return string reason # Only with nil.
function world.placeItem(item, room, placement, building) end

---Brings a `recallable` item back to where the design starts it, from whoever has it.
---@param item string
---@param building? Entity
---@return true? ok
---@return string reason # Only with nil.
function world.recall(item, building) end

---A name sets a timer that raises `timer` and survives a restart. A function is called, and does not survive.
---@param seconds number
---@param name string|fun(): ...
---@return true? ok
---@return string reason # Only with nil.
function world.after(seconds, name) end

---How long a named timer has left, if it is set.
---@param name string
---@return number? seconds
function world.timer(name) end

---Takes a named timer away.
---@param name string
---@return true
function world.cancel(name) end

---Ends this event, and goes on in a later one. It does not survive a restart.
---@param seconds number
---@return true
function world.sleep(seconds) end

---The machine's own files. Paths are absolute.
fs = {}

---@param path string
---@return string? text
---@return string reason # Only with nil.
function fs.read(path) end

---@param path string
---@return boolean
function fs.exists(path) end

---The paths of all the files under a folder, in order.
---@param folder? string The default is `/`.
---@return string[]
function fs.list(folder) end

---Makes or replaces a file.
---@param path string
---@param text string|number
---@return true? ok
---@return string reason # Only with nil.
function fs.write(path, text) end

---Adds to a file, making it if need be.
---@param path string
---@param text string|number
---@return true? ok
---@return string reason # Only with nil.
function fs.append(path, text) end

---@param path string
---@return true? ok
---@return string reason # Only with nil.
function fs.delete(path) end
