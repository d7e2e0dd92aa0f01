"""Rooms and exits in the friendly vocabulary, sized for the buildings in `buildings`."""


def room(name, xs=(-3.9, 3.9), zs=(-3.9, 3.9), floor=0.2, ceiling=2.8, **others):
    corners = [(xs[0], zs[0]), (xs[1], zs[0]), (xs[1], zs[1]), (xs[0], zs[1])]
    outline = [{"x": x, "z": z} for x, z in corners]
    return {"name": name, "outline": outline, "floor": floor, "ceiling": ceiling, **others}


def way(name, start, end, x, y, z, **others):
    return {"name": name, "from": start, "to": end, "x": x, "y": y, "z": z, **others}
