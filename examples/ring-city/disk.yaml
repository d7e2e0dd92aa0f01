# A round city about the starter village of a generated world, where the land is dry whatever the seed.
#
#     stillworld disk add examples/ring-city
#
# source/build.py makes the models and buildings/houses.yaml.
id: ring-city
name: Ring City
astronomy:
  year: -2699 # 2700 BCE

places:
  # The houses stand around this one. An anchor's z runs north.
  - id: city
    name: Ring City
    anchor: {x: 64, z: 64}

  - id: temple
    name: Stepped Temple
    anchor: {x: 64, z: 132}
    structure:
      model: models/temple.glb
      collision: models/temple-collision.glb
      ground_m: {z: 23.4} # The foot of its stairs.
      visible_m: 1500

  - id: gate
    name: Blue Gate
    anchor: {x: 64, z: -56}
    structure:
      model: models/gate.glb
      ground_m: {x: 5, z: -3.2} # The foot of the stairs to the wall walk.

  - id: graveyard
    name: Graveyard
    anchor: {x: 126, z: 64}
    scenery: graveyard
