-- A place is { x, z }. One with a `yaw`, in degrees clockwise from north, faces that way.

local places = {}

function places.distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2)
end

function places.facing(place, yaw)
  return { x = place.x, z = place.z, yaw = yaw % 360 }
end

-- So many metres to the right of a place and ahead of it, facing the same way.
function places.from(place, right, ahead)
  local sine, cosine = math.sin(math.rad(place.yaw)), math.cos(math.rad(place.yaw))
  return { x = place.x + right * cosine + ahead * sine, z = place.z - right * sine + ahead * cosine, yaw = place.yaw }
end

function places.on_bearing(place, bearing, distance)
  return places.from(places.facing(place, bearing), 0, distance)
end

function places.bearing(from, to)
  return math.deg(math.atan(to.x - from.x, to.z - from.z))
end

return places
